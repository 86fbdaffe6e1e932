// Failover slots, which need PostgreSQL 17: the system's own, or else Debian 13's, unpacked.
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@probectl/devstack/testing';
import { acrossFrom, ClusterStack, regionOf, siblingOf } from './cluster.fixture.ts';
import { DirectWriters } from './direct-writers.fixture.ts';
import { Load } from './load.fixture.ts';
import { provideNewerPostgres } from './newer-postgres.fixture.ts';

const { binDir, whyNot } = await provideNewerPostgres();
if (whyNot) console.warn(`Skipped, as no PostgreSQL 17 can be had here: ${whyNot}`);

/** Reads the slot from whichever node is open, and confirms only what it has received. */
function consume(stack) {
  const seen = new Set();
  const stopped = new AbortController();
  const from = async (node) => {
    const changes = await stack.sql(
      node,
      `SELECT lsn, data FROM pg_logical_slot_peek_changes('feed', NULL, NULL) WHERE NOT pg_is_in_recovery()`,
    );
    for (const { data } of changes)
      seen.add(/^table public\.direct: INSERT.*'(.+)'$/.exec(data)?.[1]);
    if (changes.length > 0)
      await stack.sql(node, `SELECT pg_replication_slot_advance('feed', $1)`, [changes.at(-1).lsn]);
  };
  const loops = stack.nodes.map(async (node) => {
    while (!stopped.signal.aborted) {
      await from(node).catch(() => {});
      await sleep(300);
    }
  });
  const stop = async () => {
    stopped.abort();
    await Promise.all(loops);
  };
  return { seen, [Symbol.asyncDispose]: stop };
}

(whyNot ? describe.skip : describe)('on PostgreSQL 17 or later', () => {
  let stack, first;
  const createSlot = (name, failover) =>
    stack.sql(
      first,
      `SELECT pg_create_logical_replication_slot($1, 'test_decoding', failover => $2)`,
      [name, failover],
    );

  beforeAll(async () => {
    process.env.PATH = binDir + delimiter + process.env.PATH;
    stack = await ClusterStack.up();
    first = (await stack.healthy()).primary;
  }, 180_000);
  afterAll(() => stack.run('dev', 'down'));

  test('a slot without failover is refused, with the remedy', async () => {
    expect((await stack.report(first)).server.version).toBeGreaterThanOrEqual(170_000);
    await createSlot('plain', false);
    const { code, stderr } = await stack.run('cluster', 'switchover');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/plain.*with failover = true/)]);
    await stack.sql(first, `SELECT pg_drop_replication_slot('plain')`);
  });

  test("a failover slot goes from A to B, back, and to A's sibling, and its consumer misses no change", async () => {
    await createSlot('feed', true);
    await using consumer = consume(stack);
    await using load = new Load(stack, { writers: 1 });
    await using direct = await DirectWriters.start(stack, first);
    for (const to of [acrossFrom(first), first, siblingOf(first)]) {
      await load.flowing();
      const op = await stack.switchTo(to, '--timeout', '2m');
      expect(op.failover_slots).toEqual(['feed']);
      expect((await stack.healthy()).primary).toBe(to);
    }
    await load.flowing();
    await direct.expectIntact(siblingOf(first));
    await load.expectIntact(siblingOf(first));
    expect(load.failures).toEqual([]);
    await waitFor('every change', () => {
      expect(direct.acknowledged.filter((id) => !consumer.seen.has(id))).toEqual([]);
      return true;
    });
    for (const node of stack.nodes)
      expect(await stack.log(node)).not.toMatch(/cloning instead|cloning: anew/);
  }, 600_000);

  test('a failover does not wait for the worker that is copying slots from a frozen primary', async () => {
    const { primary } = await stack.healthy();
    const to = acrossFrom(primary);
    const worker = (event) => async () => {
      // A reload cuts its sleep short.
      await stack.sql(to, 'SELECT pg_reload_conf()');
      const waiting = `SELECT FROM pg_stat_activity WHERE backend_type = 'slotsync worker' AND wait_event = $1`;
      return (await stack.sql(to, waiting, [event])).length > 0;
    };
    await waitFor('the worker', worker('ReplicationSlotsyncMain'), { timeoutMs: 90_000 });
    const logged = (await stack.log(to)).length;
    await stack.must('dev', 'freeze', regionOf(primary));
    try {
      await waitFor('its question', worker('LibpqwalreceiverReceive'));
      const flags = ['--attest-isolated', '--accept-data-loss', '--yes'];
      await stack.must('cluster', 'failover', '--to', to, ...flags);
      expect(await stack.sql(to, 'SELECT WHERE NOT pg_is_in_recovery()')).toHaveLength(1);
      const log = async () => (await stack.log(to)).slice(logged);
      await waitFor('its log', async () => (await log()).includes('received promote request'));
      // Only a server before 17.10 or 18.4 would hang, so the log must show that it was ended first.
      expect(await log()).toMatch(
        /terminating (connection|replication slot sync.*) due to administrator command[^]*received promote request/,
      );
    } finally {
      await stack.must('dev', 'thaw', regionOf(primary));
    }
  }, 300_000);
});
