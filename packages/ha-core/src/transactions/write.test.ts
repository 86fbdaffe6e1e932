import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { kyselyOn } from '../kysely/index.ts';
import {
  backend,
  connect,
  createShard,
  heldOpen,
  note,
  openCluster,
  outcomeOf,
  readNotes,
  refused,
} from '../shard.fixture.ts';

let server, db;
beforeAll(async () => (server = await ScratchPostgres.start()));
afterAll(() => server.stop());
beforeEach(async () => (db = await createShard(server)));

const open = (options?) => openCluster({ url: db.url() }, options).shard;

test('a write commits and gives its value; one that throws is rolled back with its own error', async () => {
  const shard = open();
  expect(await shard.write(async (tx) => (await note('kept')(tx)).rowCount)).toBe(1);
  const mistake = new Error('mine');
  const failing = shard.write(async (tx) => {
    await note('lost')(tx);
    throw mistake;
  });
  await expect(failing).rejects.toBe(mistake);
  await expect(shard.write(note('kept'))).rejects.toMatchObject({ code: '23505' });
  expect(await shard.read(readNotes)).toEqual(['kept']);
  expect(shard.fencedTotal).toBe(0);
});

test('swallowing a SQL error does not turn a rollback into success', async () => {
  const swallowing = (afterwards) =>
    open().write(async (tx) => {
      await note('lost')(tx);
      await tx.query('SELECT 1 / 0').catch(() => {});
      await afterwards(tx).catch(() => {});
    });
  await expect(swallowing(async () => {})).rejects.toMatchObject({ code: '22012' });
  await expect(swallowing((tx) => tx.query('SELECT 1'))).rejects.toMatchObject({ code: '22012' });
  expect(await db.notes()).toEqual([]);
});

test('an error that was rolled back to a savepoint does not stop the commit', async () => {
  await open().write(async (tx) => {
    await tx.query('SAVEPOINT attempt');
    await tx.query('SELECT 1 / 0').catch(() => tx.query('ROLLBACK TO attempt'));
    await note('kept')(tx);
  });
  expect(await db.notes()).toEqual(['kept']);
});

test('a constraint that fails at COMMIT is a plain failure, not an unknown outcome', async () => {
  await db.sql('CREATE TABLE late (n int UNIQUE INITIALLY DEFERRED); GRANT ALL ON late TO app');
  const writing = open().write((tx) => tx.query('INSERT INTO late VALUES (1), (1)'));
  await expect(writing).rejects.toMatchObject({ code: '23505' });
});

test('work cannot step outside its transaction', async () => {
  const shard = open();
  let kept;
  await shard.write(async (tx) => (kept = tx));
  await expect(note('late')(kept)).rejects.toThrow('has ended');
  const escaping = shard.write(async (tx) => {
    await tx.query('COMMIT').catch(() => {});
    await note('unfenced')(tx);
  });
  await expect(escaping).rejects.toThrow('has ended');
  const unawaited = shard.write(async (tx) => void outcomeOf(note('unawaited')(tx)));
  await expect(unawaited).rejects.toThrow('still running');
  await expect(shard.read(note('read'))).rejects.toMatchObject({ code: '25006' });
  await shard.write(note('after'));
  expect(await db.notes()).toEqual(['after']);
});

test('work that would commit by itself writes nothing, and if that was hidden the outcome is unknown', async () => {
  const shard = open();
  const ending = (text) =>
    shard.write(async (tx) => {
      await note(text)(tx);
      await tx.query(text);
    });
  const outside = `ROLLBACK; INSERT INTO notes VALUES ('outside'); BEGIN`;
  for (const text of ['COMMIT', 'COMMIT AND CHAIN', outside]) {
    await expect(ending(text)).rejects.toThrow('Do not COMMIT');
  }
  await expect(shard.read((tx) => tx.query(outside))).rejects.toThrow('Do not COMMIT');
  expect(await db.notes()).toEqual([]);
  await expect(ending('/* /* nested */ */ COMMIT')).rejects.toMatchObject({
    code: 'write_outcome_unknown',
  });
});

test('settings that work changes weaken neither its own commit nor a later one on that session', async () => {
  await db.sql(`
    CREATE FUNCTION check_settings() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      ASSERT current_setting('synchronous_commit') = 'on'
        AND current_setting('client_min_messages') = 'warning'
        AND current_setting('idle_in_transaction_session_timeout') <> '0';
      RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON notes INITIALLY DEFERRED
      FOR EACH ROW EXECUTE FUNCTION check_settings()`);
  const changes = ['SET synchronous_commit = off', 'SET client_min_messages = error', 'RESET ALL'];
  for (const change of changes) {
    const shard = open({ tuning: { poolSize: 1 } });
    await shard.write(async (tx) => {
      await note(change)(tx);
      await tx.query(change);
    });
    await shard.write(note(`after ${change}`));
  }
  expect(await db.notes()).toHaveLength(6);
});

test('serialization failures are retried, so concurrent increments all count', async () => {
  await db.sql('CREATE TABLE counter AS SELECT 0 AS n; GRANT ALL ON counter TO app');
  const shard = open();
  const increment = async (tx) => {
    const { rows } = await tx.query('TABLE counter');
    await tx.query('UPDATE counter SET n = $1', [rows[0].n + 1]);
  };
  await Promise.all(
    Array.from({ length: 6 }, () => shard.write(increment, { isolation: 'serializable' })),
  );
  expect(await db.sql('TABLE counter')).toEqual([{ n: 6 }]);
});

test('a write whose caller leaves, or whose time runs out, is rolled back and frees its locks', async () => {
  const shard = open();
  const [left, slow] = [heldOpen('left'), heldOpen('slow')];
  const caller = new AbortController();
  const leaving = outcomeOf(shard.write(left.work, { signal: caller.signal }));
  await left.entered;
  caller.abort('gone');
  expect(await leaving).toBe('gone');
  await expect(shard.write(slow.work, { timeoutMs: 300 })).rejects.toMatchObject(
    refused('timeout'),
  );
  left.proceed();
  slow.proceed();
  await db.sql(`SELECT cluster_promote('us-east')`);
  expect(await db.notes()).toEqual([]);
});

test('a full pool has a bounded queue, and starves neither reads nor probes', async () => {
  const shard = open({ tuning: { poolSize: 1, poolQueue: 1, probeIntervalMs: 50 } });
  const held = heldOpen('first');
  const first = shard.write(held.work);
  await held.entered;
  const second = shard.write(note('second'));
  await expect(shard.write(note('third'))).rejects.toMatchObject(refused('overloaded'));
  expect(await shard.read(readNotes)).toEqual([]);
  await db.sql(`UPDATE cluster_state SET writer_region = 'elsewhere'`);
  await waitFor('a probe', () => shard.status().writer.writer_region === 'elsewhere');
  held.proceed();
  await Promise.all([first, second]);
  expect(await db.notes()).toEqual(['first', 'second']);
});

test("the fence's settings end with the transaction, as a pooler needs", async () => {
  const client = await connect(db.url());
  const show = async () => (await client.query('SHOW statement_timeout')).rows[0].statement_timeout;
  await client.query('SET synchronous_commit = off; BEGIN; SELECT cluster_settings(1234, true)');
  expect(await show()).toBe('1234ms');
  expect((await client.query('SHOW synchronous_commit')).rows).toEqual([
    { synchronous_commit: 'on' },
  ]);
  await client.query('COMMIT');
  expect(await show()).toBe('0');
});

test('kysely runs inside the fenced transaction, and cannot start its own', async () => {
  const shard = open();
  const insert = (tx, body) =>
    kyselyOn<any>(tx).insertInto('notes').values({ body }).executeTakeFirst();
  expect(await shard.write((tx) => insert(tx, 'a'))).toMatchObject({
    numInsertedOrUpdatedRows: 1n,
  });
  const nested = shard.write(async (tx) => {
    await insert(tx, 'b');
    await kyselyOn(tx)
      .transaction()
      .execute(async () => {});
  });
  await expect(nested).rejects.toThrow('already a transaction');
  expect(
    await shard.read((tx) => kyselyOn<any>(tx).selectFrom('notes').selectAll().execute()),
  ).toEqual([{ body: 'a' }]);
});

describe('when backends are ended', () => {
  const endAll = () =>
    server.query(
      `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'app'`,
    );

  test('idle in the pool, or between statements, the write still succeeds once', async () => {
    const shard = open();
    await Promise.all(['a', 'b', 'c'].map((body) => shard.write(note(body))));
    await endAll();
    let runs = 0;
    await shard.write(async (tx) => {
      await note('d')(tx);
      if (++runs === 1) await endAll();
      await note('e')(tx);
    });
    expect(runs).toBe(2);
    await endAll();
    expect(await shard.read(readNotes)).toEqual(['a', 'b', 'c', 'd', 'e']);
  });

  test('at BEGIN, ROLLBACK and COMMIT, more often than the pool has slots, none leaks', async () => {
    await db.sql(`
      CREATE TABLE fatal (n int); GRANT ALL ON fatal TO app;
      CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); RETURN NULL; END';
      CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON fatal INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION die()`);
    const shard = open({ tuning: { poolSize: 2 } });
    const admin = await connect(server.url({ database: db.database }));
    for (let round = 0; round < 4; round++) {
      await admin.query('BEGIN; LOCK cluster_barrier IN EXCLUSIVE MODE');
      const atBegin = shard.write(note(`begin ${round}`));
      const pid = await backend(server, `wait_event = 'relation'`);
      await admin.query(`SELECT pg_terminate_backend(${pid}, 5000); COMMIT`);
      await atBegin;

      const first = new Error('the first error');
      const atRollback = shard.write(async (tx) => {
        const { rows } = await tx.query('SELECT pg_backend_pid() AS pid');
        process.kill(rows[0].pid, 'SIGTERM');
        throw first;
      });
      await expect(atRollback).rejects.toBe(first);

      let runs = 0;
      const atCommit = shard.write((tx) => tx.query('INSERT INTO fatal VALUES ($1)', [++runs]));
      await expect(atCommit).rejects.toMatchObject({ code: 'write_outcome_unknown' });
      expect(runs).toBe(1);
    }
    const both = [heldOpen('x'), heldOpen('y')];
    const writes = both.map(({ work }) => shard.write(work));
    await Promise.all(both.map(({ entered }) => entered));
    for (const { proceed } of both) proceed();
    await Promise.all(writes);
    expect(await db.notes()).toHaveLength(6);
  });
});
