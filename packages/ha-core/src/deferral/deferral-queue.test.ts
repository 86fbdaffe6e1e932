import { randomUUID } from 'node:crypto';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect as connectNats } from '@nats-io/transport-node';
import { ScratchNats, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Registry } from 'prom-client';
import { DeferralQueue } from '../index.ts';
import { registerDeferralMetrics } from '../metrics/index.ts';
import { JetStreamDeferralStore } from '../nats/index.ts';
import { afterTest, createShard, openCluster } from '../shard.fixture.ts';

let server, nats, db;
beforeAll(
  async () => ([server, nats] = await Promise.all([ScratchPostgres.start(), ScratchNats.start()])),
);
afterAll(() => Promise.all([server.stop(), nats.stop()]));
beforeEach(async () => {
  db = await createShard(server);
  await db.sql(`CREATE TABLE events (id uuid PRIMARY KEY, n int CHECK (n >= 0), at timestamptz, reason text);
                GRANT ALL ON events TO app`);
});

const setMode = (mode) => db.sql(`UPDATE cluster_state SET mode = '${mode}'`);
const events = () => db.sql('SELECT n, at IS NOT NULL AS deferred, reason FROM events ORDER BY n');
const untilEvents = (count) =>
  waitFor(`${count} events`, async () => (await events()).length >= count, { timeoutMs: 40_000 });

const append = (tx, entries) =>
  tx.query(
    `INSERT INTO events SELECT id, event, "deferredAt", "deferredReason"
     FROM json_to_recordset($1) AS e(id uuid, event int, "deferredAt" timestamptz, "deferredReason" text)
     ON CONFLICT DO NOTHING`,
    [JSON.stringify(entries)],
  );

async function replica({ durable = true, capacity = 10_000, ...options } = {} as any) {
  const { shard } = openCluster({ url: db.url() }, { tuning: { probeIntervalMs: 100 } });
  const connection = await connectNats({
    servers: nats.url,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 50,
  });
  afterTest(() => connection.close());
  const store = new JetStreamDeferralStore(connection, {
    region: 'us-east',
    shard: db.database,
    name: 'audit',
    capacity,
  });
  const logger = { info() {}, warn() {}, error() {} };
  const queue = new DeferralQueue<number>(shard, {
    name: 'audit',
    append,
    capacity,
    logger,
    ...options,
    store: durable ? store : undefined,
  });
  afterTest(() => queue.stop());
  await waitFor('the first probe', () => shard.status().writes_reason !== 'starting');
  return { queue, store, connection };
}

test('with a writer an event is appended at once; without, it outlives its process and arrives once', async () => {
  const first = await replica();
  await first.queue.record(1);
  expect(await events()).toEqual([{ n: 1, deferred: false, reason: null }]);

  await setMode('closed');
  await first.queue.record(2);
  await first.connection.close();
  const others = [await replica(), await replica()];
  for (const { queue } of others) queue.start();
  await setMode('open');
  await untilEvents(2);
  expect((await events())[1]).toEqual({ n: 2, deferred: true, reason: 'closed' });
  await waitFor(
    'the queue to be empty',
    async () => (await others[0].store.claim(10)).length === 0,
  );
  expect(await events()).toHaveLength(2);
});

test('while NATS is down too events wait in memory, and move to it when it returns', async () => {
  await setMode('closed');
  const { queue, store } = await replica();
  await nats.kill();
  await queue.record(1);
  await queue.record(2);
  queue.start();
  await nats.restart();
  const stored = [];
  await waitFor('both to be stored', async () => {
    stored.push(...(await store.claim(10)));
    return stored.length === 2;
  });
  // In either order: one that is tried before NATS is back goes behind the other.
  expect(stored.map(({ entry }) => entry.event).sort((a, b) => a - b)).toEqual([1, 2]);
});

test.each([true, false])(
  'overflow is counted and the oldest are kept (durable: %s)',
  async (durable) => {
    await setMode('closed');
    const { queue } = await replica({ durable, capacity: 3 });
    for (let n = 1; n <= 5; n++) await queue.record(n);
    queue.start();
    await setMode('open');
    await waitFor('the flush', () => queue.totals.flushed === 3);
    expect((await events()).map(({ n }) => n)).toEqual([1, 2, 3]);

    const registry = new Registry();
    registerDeferralMetrics([queue], registry, { prefix: 'acme', region: 'us-east' });
    const lines = (await registry.metrics()).split('\n').filter((line) => line.startsWith('acme'));
    expect(lines).toEqual([
      'acme_audit_deferred_total{region="us-east",shard="main"} 5',
      'acme_audit_deferred_flushed_total{region="us-east",shard="main"} 3',
      'acme_audit_deferred_dropped_total{region="us-east",shard="main"} 2',
    ]);
  },
);

test('an event that cannot be appended holds up no other, and is not dropped', async () => {
  await setMode('closed');
  const { queue } = await replica({ durable: false });
  for (const n of [1, -1, 2, 3]) await queue.record(n);
  queue.start();
  await setMode('open');
  await untilEvents(3);
  await db.sql('ALTER TABLE events DROP CONSTRAINT events_n_check');
  await untilEvents(4);
  expect(queue.totals.dropped).toBe(0);
});

const sourceOf = (n) => `tenant *.> ${Math.floor(n / 100)}`;
const run = (first, length) => Array.from({ length }, (_, n) => first + n);
/** Two floods and one event, and what of them a queue of 40 keeps. */
const OFFERED = [...run(0, 45), ...run(100, 20), 200];
const KEPT = [...run(0, 20), ...run(100, 4), 200];

function push(store, event, source?) {
  const deferredAt = new Date().toISOString();
  const entry = { id: randomUUID(), event, deferredAt, deferredReason: 'closed', source };
  return waitFor('the store', () => store.push(entry));
}

test('in memory, sources that flood leave room for a quiet one', async () => {
  await setMode('closed');
  const { queue } = await replica({ durable: false, capacity: 40, sourceOf });
  for (const n of OFFERED) await queue.record(n);
  queue.start();
  await setMode('open');
  await untilEvents(KEPT.length);
  expect((await events()).map(({ n }) => n)).toEqual(KEPT);
});

test('so they do in the store, through whichever replica they come', async () => {
  const replicas = [await replica({ capacity: 40 }), await replica({ capacity: 40 })];
  for (const n of OFFERED) await push(replicas[n % 2].store, n, sourceOf(n));
  const claims = await replicas[0].store.claim(100);
  expect(claims.map(({ entry }) => entry.event)).toEqual(KEPT);
});

test('a stream from before sources had shares keeps its events, and takes theirs', async () => {
  await setMode('closed');
  const { store, connection } = await replica();
  await push(store, 1);
  const { streams } = await jetstreamManager(connection);
  const stream = `probectl_deferred_audit_${db.database}`;
  await streams.update(stream, { subjects: [`probectl.deferred.us-east.${db.database}.audit`] });

  const { queue } = await replica({ sourceOf });
  queue.start();
  await queue.record(2);
  await waitFor('its subject', async () => (await streams.info(stream)).state.num_subjects === 2);
  expect((await store.claim(10)).map(({ entry }) => entry.event)).toEqual([1, 2]);
});
