// Under writes, with 30 ms between regions: lose the primary's region, get it back, then lose the other.
import { existsSync } from 'node:fs';
import { jest } from '@jest/globals';
import { waitFor } from '@probectl/devstack/testing';
import { ClusterStack } from './cluster.fixture.ts';
import { Load } from './load.fixture.ts';
import { metric } from './probectl.fixture.ts';
import { followRunbook } from './runbook.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

let stack, load;
beforeAll(async () => {
  stack = await ClusterStack.up('--wan-ms', '30');
  load = new Load(stack, { writers: 1, readers: 0 });
  await load.flowing();
});
afterAll(async () => {
  await load?.stop();
  await stack?.run('dev', 'down');
});

const failover = (...flags) => stack.run('cluster', 'failover', '--json', ...flags);
const refusalsOf = ({ code, json }) => [code, ...json.error.refusals.map(({ check }) => check)];
const untilDegraded = (region, value) =>
  waitFor(
    `degraded to be ${value}`,
    async () => (await metric(stack.api(region), 'probectl_replication_degraded')) === value,
  );

test('while the primary is healthy it refuses, and points to switchover', async () => {
  const refused = await failover('--to', 'eu-west', '--attest-isolated', '--accept-data-loss');
  expect(refusalsOf(refused)).toEqual([1, 'healthy']);
  expect(refused.stderr).toContain('cluster switchover --to eu-west');
});

test("with the primary's region dead it needs the operator's word, then loses nothing", async () => {
  await stack.must('dev', 'kill', 'us-east');
  expect(refusalsOf(await failover('--to', 'eu-west', '--expect-epoch', '7'))).toEqual([
    1,
    'epoch',
    'isolation',
  ]);
  expect((await stack.report('eu-west/postgres-1')).operation).toBeUndefined();

  const printed = await followRunbook(stack, 'A region is lost');
  expect(printed).toContain('Would be lost: none');
  await load.flowing(['eu-west']);
  await untilDegraded('eu-west', 1);
  const { primary, epoch } = await stack.healthy(['eu-west/postgres-1', 'eu-west/postgres-2']);
  expect(epoch).toBe(2);
  expect(await stack.sql(primary, 'SELECT sync_state FROM pg_stat_replication')).toEqual([
    { sync_state: 'quorum' },
  ]);
  await waitFor('the audit event', async () => {
    const events = await stack.sql(
      primary,
      `SELECT details FROM audit_events WHERE action = 'cluster.failover'`,
    );
    expect(events).toMatchObject([
      { details: { isolation: 'attested', loss: { kind: 'none' }, epoch: 2 } },
    ]);
    return true;
  });
  expect(refusalsOf(await failover('--to', 'eu-west', '--attest-isolated'))).toEqual([
    1,
    'healthy',
  ]);
});

test('the returning region acknowledges nothing of its own, rejoins, and takes the primary home', async () => {
  await stack.must('dev', 'start', 'us-east');
  await load.flowing();
  // Those writes need nothing of the old primary, which may still be recovering from its crash.
  await waitFor('the old primary', async () => (await stack.report('us-east/postgres-1')).server);
  await expect(stack.sql('us-east/postgres-1', 'CREATE TABLE stray ()')).rejects.toMatchObject({
    code: '25006',
  });

  const printed = await followRunbook(stack, 'The region is back');
  const [, saved] = /What only us-east\/postgres-1 had is saved on its host, in (.+)/.exec(printed);
  expect(existsSync(`${saved}/global/pg_control`)).toBe(true);
  expect((await stack.healthy()).primary).toMatch(/^us-east/);
  await untilDegraded('us-east', 0);
});

test("with the standbys' region dead the primary carries on in place, and durability returns by itself", async () => {
  const before = await stack.healthy();
  await load.flowing();
  await stack.must('dev', 'kill', 'eu-west');
  const reason = async () => (await load.write('us-east')).reason;
  await waitFor('writes to stop', async () => (await reason()) === 'no_synchronous_standby');

  const { json } = await failover('--to', 'us-east');
  expect(json).toMatchObject({
    state: 'switched',
    to: before.primary,
    epoch: before.epoch + 1,
    loss: { kind: 'none' },
  });
  await load.flowing(['us-east']);
  await untilDegraded('us-east', 1);

  await stack.must('dev', 'start', 'eu-west');
  await untilDegraded('us-east', 0);
  await load.flowing();
  await load.expectIntact((await stack.healthy()).primary);
});
