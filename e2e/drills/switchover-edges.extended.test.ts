// Switchovers that meet a crowd, a straggler, an impatient caller or a node that cannot simply follow.
import { existsSync, globSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { handOver, waitFor } from '@probectl/devstack/testing';
import { acrossFrom, ClusterStack, regionOf, siblingOf } from './cluster.fixture.ts';
import { Load } from './load.fixture.ts';
import { metric } from './probectl.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

let stack, primary, epoch;

beforeAll(async () => {
  stack = await ClusterStack.up();
});
beforeEach(async () => {
  ({ primary, epoch } = await stack.healthy());
});
afterAll(() => stack.run('dev', 'down'));

async function expectUnnoticed(load, end) {
  expect(await stack.healthy()).toEqual(end);
  await load.flowing();
  await load.expectIntact(end.primary);
  expect(load.failures).toEqual([]);
}

/** Gives a function that reads what the node's keeper has logged since. */
async function watchLog(node) {
  const { length } = await stack.log(node);
  return async () => (await stack.log(node)).slice(length);
}

test('more writes than the buffer holds: the rest get 503, one whose client left is dropped, and it completes', async () => {
  const to = acrossFrom(primary);
  await using load = new Load(stack, { writers: 0 });
  const { cli, release } = await stack.holdAt('decided', to);
  const held = () => metric(stack.api(regionOf(to)), 'probectl_cluster_buffer_held');
  let crowd;
  try {
    // It leaves before the crowd comes, which could take its place or outlast its deadline.
    const leaving = new AbortController();
    const abandoned = fetch(`${stack.file.regions[regionOf(to)].api[0]}/v1/checks`, {
      method: 'POST',
      headers: { authorization: `Bearer ${stack.file.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ name: 'abandoned', target: 'http://127.0.0.1:1' }),
      signal: leaving.signal,
    }).catch((error) => error.name);
    await waitFor('the write to be held', async () => (await held()) > 0);
    leaving.abort();
    expect(await abandoned).toBe('AbortError');
    crowd = Array.from({ length: 1_100 }, () => load.write(regionOf(to)));
    await waitFor('the overflow', () => load.writes.length >= 100);
    expect((await load.read(regionOf(to))).status).toBe(200);
  } finally {
    await release();
  }
  await Promise.all(crowd);

  expect((await cli.ended).code).toBe(0);
  await load.write(regionOf(to));
  await load.expectIntact(to);
  expect(load.failures[0]).toMatchObject({ code: 'writer_unavailable', reason: 'buffer_full' });
  for (const reply of load.failures)
    expect(reply).toMatchObject({ status: 503, retryAfter: expect.stringMatching(/^\d+$/) });
  expect(await stack.sql(to, `SELECT FROM checks WHERE name = 'abandoned'`)).toEqual([]);
});

test('a transaction held past the drain is rolled back, and the write it blocked runs again', async () => {
  const to = acrossFrom(primary);
  await using load = new Load(stack, { writers: 0 });
  await using blocker = await stack.session(primary);
  await blocker.query('BEGIN; SELECT FROM tenant_counters FOR UPDATE');
  const log = await watchLog(primary);
  await using hold = await stack.holdAt('announce', to);
  const { cli, release } = hold;
  const blocked = load.write(regionOf(primary));
  const waiting = `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%tenant_counters%'`;
  await waitFor('the write to block', async () => (await stack.sql(primary, waiting)).length);
  await release();

  expect(await cli.ended).toMatchObject({ code: 0 });
  expect(await blocked).toMatchObject({ status: 201 });
  expect(await log()).toContain('ended transactions that held up the drain');
  await load.expectIntact(to);
  expect(load.failures).toEqual([]);
});

test('a caller who leaves is not told that it failed, and it goes on', async () => {
  const to = siblingOf(primary);
  await using load = new Load(stack);
  await using hold = await stack.holdAt('announce', to);
  const { id, cli, release } = hold;
  await waitFor('the CLI to follow it', () => cli.output().includes(id));
  cli.child.kill('SIGINT');
  const { code, output } = await cli.ended;
  expect([code, output]).toEqual([3, expect.stringContaining(`cluster operations ${id}`)]);
  await release();
  await stack.must('cluster', 'operations', id);
  await expectUnnoticed(load, { primary: to, epoch: epoch + 1 });
});

test.each([
  ['before the pause', 'SELECT FROM cluster_state FOR SHARE', '300ms', acrossFrom],
  ['in the drain', 'LOCK cluster_barrier IN ROW EXCLUSIVE MODE', '2s', siblingOf],
])('a deadline that passes %s restores everything', async (_, obstacle, timeout, choose) => {
  const settings = `SELECT current_setting('synchronous_standby_names'), pg_postmaster_start_time()`;
  const before = await stack.sql(primary, settings);
  await using load = new Load(stack);
  await using session = await stack.session(primary);
  await session.query(`BEGIN; ${obstacle}`);
  const operation = await stack.nextOperation(primary);
  const cli = stack.launch('cluster', 'switchover', '--to', choose(primary), '--timeout', timeout);
  await operation('give up', ({ error }) => error);
  await session.query('ROLLBACK');

  const { code, output } = await cli.ended;
  expect([code, output]).toEqual([1, expect.stringContaining('Rolled back')]);
  await expectUnnoticed(load, { primary, epoch });
  expect(await stack.sql(primary, settings)).toEqual(before);
});

test('cluster restart applies a raised max_connections, and no request fails', async () => {
  await stack.alterSystem(stack.nodes, 'SET max_connections = 210');
  await using load = new Load(stack);
  await load.flowing();
  const { json } = await stack.must('cluster', 'restart', '--json');
  await expectUnnoticed(load, { primary: json.to, epoch: epoch + 1 });
  for (const node of stack.nodes)
    expect(await stack.sql(node, 'SHOW max_connections')).toEqual([{ max_connections: '210' }]);
});

test('pg_rewind is killed halfway: that folder never starts, and the node is cloned', async () => {
  const to = acrossFrom(primary);
  const log = await watchLog(primary);
  // A file that the old primary lacks is copied whole, which takes long enough to interrupt.
  const ballast = join(stack.dir, to, 'postgres/ballast');
  writeFileSync(ballast, '');
  truncateSync(ballast, 2 ** 32);
  handOver(ballast);
  await using load = new Load(stack);
  const cli = stack.launch('cluster', 'switchover', '--to', to);
  const copies = () => globSync('*/ballast', { cwd: join(stack.dir, primary) });
  await waitFor('the rewind to be under way', () => copies().length > 0, { timeoutMs: 90_000 });
  const keeper = await stack.pid(primary);
  const rewind = Number(readFileSync(`/proc/${keeper}/task/${keeper}/children`, 'utf8'));
  expect(readFileSync(`/proc/${rewind}/comm`, 'utf8')).toBe('pg_rewind\n');
  expect(existsSync(join(stack.dir, primary, 'postgres'))).toBe(false);
  rmSync(ballast);
  process.kill(rewind, 'SIGKILL');

  expect(await cli.ended).toMatchObject({ code: 0 });
  await expectUnnoticed(load, { primary: to, epoch: epoch + 1 });
  expect(await log()).toContain('cloning instead');
  expect(copies()).toEqual([]);
});

test('an old primary that stays down through a further switchover is rewound onto the third', async () => {
  const second = acrossFrom(primary);
  const log = await watchLog(primary);
  const { cli, release } = await stack.holdAt('promoting', second);
  await stack.must('dev', 'kill', primary);
  await release();
  const others = stack.nodes.filter((node) => node !== primary);
  expect(await stack.healthy(others)).toEqual({ primary: second, epoch: epoch + 1 });
  cli.child.kill('SIGINT');

  await using load = new Load(stack);
  await stack.fitFor(siblingOf(second));
  await stack.switchTo(siblingOf(second));
  await stack.must('dev', 'start', primary);
  await expectUnnoticed(load, { primary: siblingOf(second), epoch: epoch + 2 });
  expect(await log()).toContain(`rewinding: onto ${siblingOf(second)}`);
  expect(await log()).not.toContain('cloning');
});

test("a node stays down through a switchover and much WAL: the primary's WAL is capped, and the node is cloned", async () => {
  const [absent, to] = [acrossFrom(primary), siblingOf(acrossFrom(primary))];
  const log = await watchLog(absent);
  await stack.must('dev', 'kill', absent);
  expect((await stack.switchTo(to)).warnings).toEqual([
    expect.stringContaining(`${absent} takes no part`),
  ]);
  for (const size of ['max_slot_wal_keep_size', 'wal_keep_size', 'max_wal_size'])
    await stack.alterSystem([to], `SET ${size} = '32MB'`);
  const [{ first }] = await stack.sql(to, 'SELECT pg_walfile_name(pg_current_wal_lsn()) AS first');
  await waitFor(
    'the WAL that it needs to be removed',
    async () => {
      await stack.sql(to, `SELECT pg_logical_emit_message(true, 'drill', repeat('x', 16000000))`);
      await stack.sql(to, 'CHECKPOINT');
      return !existsSync(join(stack.dir, to, 'postgres/pg_wal', first));
    },
    { timeoutMs: 90_000 },
  );

  await stack.must('dev', 'start', absent);
  expect(await stack.healthy()).toEqual({ primary: to, epoch: epoch + 1 });
  expect(await log()).toContain('no longer has the WAL');
});
