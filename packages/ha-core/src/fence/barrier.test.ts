import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { DeferralQueue, installFence } from '../index.ts';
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
  useTwoSessions,
} from '../shard.fixture.ts';

let server, db;
beforeAll(async () => (server = await ScratchPostgres.start()));
afterAll(() => server.stop());
beforeEach(async () => (db = await createShard(server)));

const open = (options?) => openCluster({ url: db.url() }, options).shard;
const promote = () => db.sql(`SELECT cluster_promote('us-east')`);

describe.each(['read committed', 'repeatable read', 'serializable'] as const)(
  'under %s',
  (isolation) => {
    test.each(['new', 'used'])(
      'a promotion waits for the write in flight, and the write behind it, on a %s session, sees the result',
      async (age) => {
        // With room for a third, the pool may warm one, and hand that out in place of a used one.
        const shard = open({ tuning: { poolSize: 2 } });
        if (age === 'used') await useTwoSessions(shard, db);
        const held = heldOpen('before');
        const before = shard.write(held.work, { isolation });
        await held.entered;

        const promotion = db.sql(`SELECT cluster_promote('eu-west', open => false)`);
        await backend(server, `wait_event = 'relation' AND query LIKE '%cluster_promote%'`);
        const behind = outcomeOf(shard.write(note('behind'), { isolation }));
        await backend(
          server,
          `wait_event = 'relation' AND query LIKE '${age === 'used' ? 'LOCK' : 'BEGIN'}%'`,
        );

        held.proceed();
        expect(await before).toBe(1);
        expect(await promotion).toEqual([{ cluster_promote: '2' }]);
        expect(await behind).toMatchObject(refused('closed'));
        expect(await db.notes()).toEqual(['before']);
      },
    );
  },
);

test('a client that goes silent inside a write cannot hold the barrier', async () => {
  const frozen = await connect(db.url());
  await frozen.query(
    'BEGIN; LOCK cluster_barrier IN ROW SHARE MODE; SELECT cluster_settings(200, true)',
  );
  expect(await promote()).toEqual([{ cluster_promote: '2' }]);
});

test('cluster_promote records who and why, passes a higher epoch, and honours an expected one', async () => {
  const [{ term }] = await db.sql('TABLE cluster_state');
  await db.sql(`SELECT cluster_promote('eu-west', 41, reason => 'drill', expect_epoch => 1)`);
  expect(await db.sql('TABLE cluster_state')).toMatchObject([
    {
      epoch: '42',
      ancestors: [term],
      writer_region: 'eu-west',
      promoted_by: 'postgres',
      promotion_reason: 'drill',
    },
  ]);
  await expect(db.sql(`SELECT cluster_promote('eu-west', expect_epoch => 1)`)).rejects.toThrow(
    'the epoch is 42, not 1',
  );
});

test('a service can neither change the state nor promote', async () => {
  const app = await connect(db.url());
  for (const statement of [`UPDATE cluster_state SET epoch = 9`, `SELECT cluster_promote('x')`]) {
    await expect(app.query(statement)).rejects.toMatchObject({ code: '42501' });
  }
  const { rows } = await app.query(
    `SELECT cluster_follow_endpoint('x', term) AS epoch FROM cluster_state`,
  );
  expect(rows).toEqual([{ epoch: null }]);
});

test.each([
  ['closed', `UPDATE cluster_state SET mode = 'closed'`, `UPDATE cluster_state SET mode = 'open'`],
  [
    'switching',
    `UPDATE cluster_state SET mode = 'switching'`,
    `UPDATE cluster_state SET mode = 'open'`,
  ],
  [
    'wrong_shard',
    `UPDATE cluster_state SET shard = 'other'`,
    `UPDATE cluster_state SET shard = 'main'`,
  ],
  [
    'unrecorded_timeline',
    `UPDATE cluster_state SET system_identifier = 1`,
    `SELECT cluster_promote('us-east')`,
  ],
  [
    'logical_subscriber',
    `CREATE SUBSCRIPTION s CONNECTION 'host=127.0.0.1' PUBLICATION p WITH (connect = false, slot_name = NONE)`,
    'DROP SUBSCRIPTION s',
  ],
])(
  '%s refuses the very next write, and the next after the repair goes through',
  async (reason, fault, repair) => {
    const shard = open();
    await shard.write(note('before'));
    await db.sql(fault);
    await expect(shard.write(note('during'))).rejects.toMatchObject(refused(reason));
    expect(shard.status()).toMatchObject({ writes_usable: false, writes_reason: reason });
    expect(shard.fencedTotal).toBe(1);
    await db.sql(repair);
    await shard.write(note('later'));
    expect(await db.notes()).toEqual(['before', 'later']);
  },
);

test('a first query that travels with BEGIN shows work nothing from a server that has changed', async () => {
  // Only a used session sends them together, and a larger pool may warm a second beside the first write.
  const shard = open({ tuning: { poolSize: 1 } });
  await shard.write(note('known'));
  // Committed only once the write is on its way, since a probe that saw it would keep work from running.
  const change = await connect(server.url({ database: db.database }));
  await change.query(`BEGIN; LOCK cluster_barrier; UPDATE cluster_state SET shard = 'other'`);
  const seen = [];
  const peek = async (tx) => {
    seen.push(await tx.query('SELECT * FROM notes WHERE body <> $1', ['']).catch(() => 'nothing'));
    await note('swallowed')(tx).catch(() => {});
  };
  const outcome = outcomeOf(shard.write(peek));
  await backend(server, `wait_event = 'relation' AND query LIKE 'LOCK%'`);
  await change.query('COMMIT');
  expect(await outcome).toMatchObject(refused('wrong_shard'));
  expect(seen).toEqual(['nothing']);
  expect(await db.notes()).toEqual(['known']);
});

test('requests follow a new epoch; a pass ends with the one it began in', async () => {
  const shard = open();
  const passing = shard.pass(async (pass) => {
    await pass.write(note('first'));
    await promote();
    await pass.write(note('second'));
  });
  await expect(passing).rejects.toMatchObject(refused('epoch_ended'));
  await expect(shard.pass(async () => {}, { epoch: 1 })).rejects.toMatchObject(
    refused('epoch_ended'),
  );
  expect(await shard.write(async (tx) => tx.epoch)).toBe(2);
  expect(await db.notes()).toEqual(['first']);
});

test('a pinned process that is superseded writes nothing more, is told once, and still reads', async () => {
  let told = 0;
  const shard = open({ fenceMode: 'pinned', onSuperseded: () => told++ });
  await shard.write(note('first'));
  await promote();
  await expect(shard.write(note('second'))).rejects.toMatchObject(refused('superseded'));
  await expect(shard.write(note('third'))).rejects.toMatchObject(refused('superseded'));
  expect(await shard.read(readNotes)).toEqual(['first']);
  expect(told).toBe(1);
});

test('nor at shutdown, with a lease held and an event waiting', async () => {
  const { cluster, shard } = openCluster(
    { url: db.url() },
    { fenceMode: 'pinned', onSuperseded() {} },
  );
  const lease = shard.lease('job', { everyMs: 60_000 }, async () => {});
  const logger = { info() {}, warn() {}, error() {} };
  const queue = new DeferralQueue(shard, { name: 'audit', append: note('event'), logger });
  await waitFor('the lease', () => lease.term);
  await promote();
  await queue.record(1);
  await queue.stop();
  await queue.record(2);
  await cluster.stop();
  expect(await db.notes()).toEqual([]);
  expect(await db.sql('SELECT term, epoch FROM cluster_leases')).toEqual([
    { term: '1', epoch: '1' },
  ]);
  expect(queue.totals).toEqual({ deferred: 2, flushed: 0, dropped: 2 });
});

test("the service's role gets what it needs and no more, whatever the default privileges", async () => {
  await server.query('CREATE DATABASE defaults');
  const admin = await connect(server.url({ database: 'defaults' }));
  await admin.query(`ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO app;
    ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC`);
  await installFence(admin, { shard: 'main', region: 'us-east', serviceRole: 'app' });
  const { shard } = openCluster({ url: db.url().replace(db.database, 'defaults') });
  expect(await shard.write(async (tx) => tx.epoch)).toBe(1);
  const raising = shard.write((tx) => tx.query('UPDATE cluster_state SET epoch = 9'));
  await expect(raising).rejects.toMatchObject({ code: '42501' });
});

test('a fence from a later release is refused, and the node says why', async () => {
  await db.sql('UPDATE cluster_state SET schema_version = schema_version + 1');
  const shard = open();
  await expect(shard.write(note('a'))).rejects.toMatchObject({ code: 'writer_unavailable' });
  expect(shard.nodes()[0].error).toContain('later release');
});

test('services that start together on an empty database install one fence', async () => {
  const url = await server.createDatabase();
  const shards = [1, 2, 3, 4].map(() => openCluster({ url }).shard);
  await expect(shards[0].write(async () => {})).rejects.toMatchObject(refused('not_installed'));
  await Promise.all(shards.map((shard) => shard.install()));
  expect(await Promise.all(shards.map((shard) => shard.write(async (tx) => tx.epoch)))).toEqual([
    1, 1, 1, 1,
  ]);
});

test('an empty database behind the writer URL does not become a second shard', async () => {
  const url = await server.createDatabase();
  const { shard } = openCluster({ url, readUrl: db.url() });
  await shard.install();
  await expect(shard.write(async () => {})).rejects.toMatchObject(refused('not_installed'));
});

test("a writer and a replica that are different deployments' shards of one name are not trusted", async () => {
  const namesake = await createShard(server);
  const { shard } = openCluster({ url: namesake.url(), readUrl: db.url() });
  await expect(shard.write(note('x'))).rejects.toMatchObject(refused('wrong_shard'));
});

test("another shard's database serves no reads either", async () => {
  const other = await createShard(server, { shard: 'other' });
  const { shard } = openCluster({ url: other.url() });
  await expect(shard.read(readNotes)).rejects.toMatchObject({ code: 'database_unavailable' });
  await waitFor('the role', () => shard.status().writer.role === 'stale');
});
