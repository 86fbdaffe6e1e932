// One story, in order: what a switchover refuses, then the primary moving about with nobody noticing.
import { jest } from '@jest/globals';
import { waitFor } from '@probectl/devstack/testing';
import { acrossFrom, ClusterStack, reached, siblingOf } from './cluster.fixture.ts';
import { Load } from './load.fixture.ts';
import { client, probectl } from './probectl.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

const [US1, US2, EU1, EU2] = ['us-east', 'eu-west'].flatMap((region) =>
  [1, 2].map((number) => `${region}/postgres-${number}`),
);
let stack;

beforeAll(async () => {
  stack = await ClusterStack.up();
  await stack.healthy();
});
afterAll(() => stack.run('dev', 'down'));

const switchover = (...flags) => stack.run('cluster', 'switchover', ...flags);
const operations = async () =>
  (await stack.admin('us-east')('GET', '/v1/cluster/operations')).json.items;
/** Changes with any reload, restart or write to the shard's state. */
const fingerprint = async (node) => [
  stack.postmasterPid(node),
  await stack.sql(node, 'SELECT xmin, pg_conf_load_time() FROM cluster_state'),
];

test('a dry run prints the plan, prefers the same region, and changes nothing', async () => {
  const before = await fingerprint(US1);
  await stack.fitFor(US2);
  const [best, across] = await Promise.all([
    switchover('--dry-run', '--json'),
    switchover('--dry-run', '--to', EU1),
  ]);
  expect(best.json).toMatchObject({ dry_run: true, from: US1, to: US2, from_epoch: 1 });
  expect(across.stdout).toContain(`Promote ${EU1} once it has everything, at epoch 2`);
  expect([await fingerprint(US1), await operations()]).toEqual([before, []]);
});

test('admin and keepers take no order without their own token', async () => {
  const { regions, postgres, token, admin_token } = stack.file;
  const env = { PROBECTL_ADMIN_URL: regions['us-east'].admin, PROBECTL_ADMIN_TOKEN: token };
  expect(await probectl(['cluster', 'switchover', '--json'], env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('unauthorized'),
  });
  for (const path of ['/v1/operations', '/v1/orders'])
    expect((await client(postgres[US1].keeper, admin_token)('POST', path, {})).status).toBe(401);
  expect(await operations()).toEqual([]);
});

test('preflight lists every failed check at once, with its fix, and changes nothing', async () => {
  await stack.sql(US1, `SELECT pg_create_logical_replication_slot('feed', 'pgoutput')`);
  await stack.alterSystem([US1], 'SET max_locks_per_transaction = 128');
  await stack.sql(EU1, 'SELECT pg_wal_replay_pause()');
  await stack.alterSystem([EU2], `SET primary_conninfo = ''`);
  await waitFor('the stream to end', async () => !(await stack.report(EU2)).server.streaming);
  const before = await fingerprint(US1);

  const { code, stderr } = await switchover('--to', 'eu-west', '--expect-epoch', '7');
  expect(code).toBe(1);
  for (const line of [
    /nothing was changed/,
    /the epoch is 1, not 7.*cluster status/,
    /postgres-1 cannot take over: its replay is paused; run pg_wal_replay_resume/,
    /postgres-2 cannot take over: it is not streaming from us-east\/postgres-1/,
    /max_locks_per_transaction would be 128 on us-east\/postgres-1, 64 on .*cluster restart/,
    /logical slots cannot follow the primary: feed.*--drop-logical-slots/,
  ])
    expect(stderr).toMatch(line);
  expect([await fingerprint(US1), await operations()]).toEqual([before, []]);

  await stack.sql(EU1, 'SELECT pg_wal_replay_resume()');
  await stack.alterSystem([US1, EU2], 'RESET ALL');
  await stack.healthy();
});

test('with no traffic, the CLI shows each step and the pause, and the first write succeeds', async () => {
  const load = new Load(stack, { writers: 0, readers: 0 });
  const { stdout, stderr } = await stack.must(
    'cluster',
    'switchover',
    '--to',
    EU1,
    '--expect-epoch',
    '1',
    '--drop-logical-slots',
  );
  await Promise.all([load.write('us-east'), load.write('eu-west')]);
  expect(stderr).toMatch(
    /given up: feed[^]*drain.*writes held[^]*promote eu-west[^]*rejoin us-east/,
  );
  expect(stdout).toMatch(/eu-west\/postgres-1 is the primary of main, at epoch 2. Writes paused/);
  expect(load.failures).toEqual([]);
  await load.expectIntact(EU1);
  expect(await stack.healthy()).toEqual({ primary: EU1, epoch: 2 });
  expect(await stack.sql(US1, 'SELECT slot_name FROM pg_replication_slots')).toEqual([]);
});

test('under load, within a region, across and straight back: no request fails, and none is cloned', async () => {
  await using load = new Load(stack);
  for (const to of [EU2, US2, EU2]) {
    await load.flowing();
    await stack.switchTo(to);
    expect((await stack.healthy()).primary).toBe(to);
  }
  await load.flowing();
  await load.expectIntact(EU2);
  expect(load.failures).toEqual([]);
  for (const node of [US1, US2, EU1, EU2])
    expect(await stack.log(node)).not.toMatch(/cloning instead|cloning: anew/);
});

test('of two requests at once, through both admins, one runs; a trickle of writes sees nothing', async () => {
  const { primary, epoch } = await stack.healthy();
  await using load = new Load(stack, { writers: 1, pauseMs: 700 });
  const ask = (region, to) => stack.admin(region)('POST', '/v1/cluster/switchover', { to });
  const replies = await Promise.all([
    ask('us-east', acrossFrom(primary)),
    ask('eu-west', siblingOf(primary)),
  ]);
  const [won, lost] = replies.sort((a, b) => a.status - b.status);
  const { id, to } = won.json.operation;
  expect([lost.status, lost.text]).toEqual([409, expect.stringContaining(`${id} is under way`)]);

  await stack.must('cluster', 'operations', id);
  expect(await stack.healthy()).toEqual({ primary: to, epoch: epoch + 1 });
  await load.flowing();
  await load.expectIntact(to);
  expect(load.failures).toEqual([]);
});

test('replay paused after preflight: it rolls back, restarts nothing, and held writes go to the old primary', async () => {
  const before = await stack.healthy();
  const target = acrossFrom(before.primary);
  const pids = stack.nodes.map((node) => stack.postmasterPid(node));
  await using load = new Load(stack);
  const operation = await stack.nextOperation(before.primary);
  // Holds the first step, so that the pause falls between preflight and the drain on any machine.
  await using session = await stack.session(before.primary);
  await session.query('BEGIN; SELECT FROM cluster_state FOR SHARE');

  const ended = switchover('--to', target);
  await operation('its first step', reached('announce'));
  await stack.sql(target, 'SELECT pg_wal_replay_pause()');
  await session.query('ROLLBACK');
  const { code, stderr } = await ended;
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(`Rolled back; ${before.primary} is still the primary`),
  ]);
  expect(stderr).toMatch(/drain.*writes held/);

  await stack.sql(target, 'SELECT pg_wal_replay_resume()');
  expect(await stack.healthy()).toEqual(before);
  await load.flowing();
  await load.expectIntact(before.primary);
  expect(load.failures).toEqual([]);
  expect(stack.nodes.map((node) => stack.postmasterPid(node))).toEqual(pids);
  expect((await stack.report(before.primary)).server.synchronous_standby_names).toMatch(/^ANY 1/);
});

test("a primary's keeper that is told to stop hands over first, and no request fails", async () => {
  const { primary, epoch } = await stack.healthy();
  await stack.fitFor(siblingOf(primary));
  await using load = new Load(stack);
  await load.flowing();
  const pid = await stack.pid(primary);
  process.kill(pid, 'SIGTERM');
  await waitFor('the stack to start it again', async () => (await stack.pid(primary)) !== pid);

  expect(await stack.healthy()).toEqual({ primary: siblingOf(primary), epoch: epoch + 1 });
  await load.flowing();
  await load.expectIntact(siblingOf(primary));
  expect(load.failures).toEqual([]);
  expect((await operations())[0]).toMatchObject({ state: 'switched', actor: { type: 'system' } });
});

test('with NATS stopped in both regions, still no request fails', async () => {
  await Promise.all(
    ['us-east/nats', 'eu-west/nats'].map((nats) => stack.must('dev', 'kill', nats)),
  );
  const to = acrossFrom((await stack.healthy()).primary);
  await using load = new Load(stack);
  await load.flowing();
  await stack.switchTo(to);
  await load.flowing();
  await load.expectIntact(to);
  expect(load.failures).toEqual([]);
});

test('each operation is listed with its timings, and is in the audit log once', async () => {
  const { items } = (await stack.must('cluster', 'operations', '--json')).json;
  expect(items).toHaveLength(8);
  expect(items[0]).toMatchObject({ pause_ms: expect.any(Number), finished_at: expect.any(String) });
  const { primary } = await stack.healthy();
  await waitFor('the audit log', async () => {
    const events = await stack.sql(
      primary,
      `SELECT id, details->>'state' AS state FROM audit_events WHERE action = 'cluster.switchover' ORDER BY at DESC`,
    );
    expect(events).toEqual(items.map(({ id, state }) => ({ id, state })));
    return true;
  });
});
