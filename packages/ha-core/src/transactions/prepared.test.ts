import { ScratchPostgres } from '@probectl/devstack/testing';
import { createShard, openCluster } from '../shard.fixture.ts';

const prepare = { prepare: true };
let server, db, shard;
beforeAll(async () => (server = await ScratchPostgres.start()));
afterAll(() => server.stop());
beforeEach(async () => {
  db = await createShard(server);
  await db.sql('CREATE TABLE sums (n int UNIQUE); GRANT ALL ON sums TO app');
  shard = openCluster({ url: db.url() }, { tuning: { poolSize: 1 } }).shard;
});

const ADD = 'INSERT INTO sums VALUES ($1) RETURNING *';
const add = (n) => shard.write(async (tx) => (await tx.query(ADD, [n], prepare)).rows);
const keptBy = async (tx) =>
  (
    await tx.query(`SELECT statement, (generic_plans + custom_plans)::int AS runs
      FROM pg_prepared_statements WHERE name LIKE 'ha\\_core\\_%'`)
  ).rows;

test('a statement is prepared once a session, first in its transaction or not, and only if asked', async () => {
  await shard.write((tx) => tx.query('SELECT $1::int', [0]));
  for (const n of [1, 2, 3]) expect(await add(n)).toEqual([{ n }]);
  const kept = await shard.write(async (tx) => {
    await tx.query('SELECT $1::int', [0]);
    await tx.query(ADD, [4], prepare);
    return keptBy(tx);
  });
  expect(kept).toEqual([{ statement: ADD, runs: 4 }]);
});

test('a migration that changes its result fails no write', async () => {
  await add(1);
  await add(2);
  await db.sql('ALTER TABLE sums ADD COLUMN m int');
  expect(await add(3)).toEqual([{ n: 3, m: null }]);
});

test('its own error reaches the caller, and it works once that is mended', async () => {
  const addLate = () =>
    shard.write(async (tx) => {
      await tx.query('INSERT INTO late VALUES ($1)', [1], prepare);
      return (await tx.query('SELECT pg_backend_pid() AS pid')).rows;
    });
  const session = await shard.write((tx) => tx.query('SELECT pg_backend_pid() AS pid'));
  await expect(addLate()).rejects.toMatchObject({ code: '42P01' });
  await db.sql('CREATE TABLE late (n int); GRANT ALL ON late TO app');
  expect(await addLate()).toEqual(session.rows);
});

test('an error in its values costs it neither its plan nor its session', async () => {
  await add(1);
  await expect(add(1)).rejects.toMatchObject({ code: '23505' });
  await add(2);
  expect(await shard.write(keptBy)).toEqual([{ statement: ADD, runs: 3 }]);
});

test("a migration that changes a parameter's type fails no write", async () => {
  const remove = () => shard.write((tx) => tx.query('DELETE FROM sums WHERE n = $1', [1], prepare));
  await remove();
  await db.sql(`ALTER TABLE sums ALTER n TYPE text; INSERT INTO sums VALUES ('1')`);
  expect((await remove()).rowCount).toBe(1);
});

test('a session keeps only so many', async () => {
  const kept = await shard.write(async (tx) => {
    for (let n = 0; n < 100; n++) {
      const { rows } = await tx.query(`SELECT $1::int + ${n} AS sum`, [1], prepare);
      expect(rows).toEqual([{ sum: n + 1 }]);
    }
    return keptBy(tx);
  });
  expect(kept).toHaveLength(64);
});

test('none is used on a session whose work has dropped them', async () => {
  await add(1);
  const kept = await shard.write(async (tx) => {
    await tx.query('DEALLOCATE ALL');
    await tx.query(ADD, [2], prepare);
    return keptBy(tx);
  });
  expect(kept).toEqual([]);
});
