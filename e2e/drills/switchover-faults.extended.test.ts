// Real processes die or freeze at the dangerous steps. The keeper's simulation covers every other step.
import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { orderStack } from '@probectl/devstack';
import { acrossFrom, ClusterStack, siblingOf, signal } from './cluster.fixture.ts';
import { DirectWriters } from './direct-writers.fixture.ts';
import { Load } from './load.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

/** Longer than the deadline of any step inside the pause. */
const FREEZE_MS = 4_000;

let stack;

beforeAll(async () => {
  stack = await ClusterStack.up();
});
afterAll(() => stack.run('dev', 'down'));

/** As `probectl dev` does, without its start-up, which could outlast the step. */
const dev = (action, names) =>
  Promise.all(names.map((target) => orderStack(stack.dir, { action, target })));

/** Each fault gives its remedy. */
async function kill(...names) {
  await dev('kill', names);
  return () => dev('start', names);
}

async function freeze(...names) {
  await dev('freeze', names);
  return () => sleep(FREEZE_MS).then(() => dev('thaw', names));
}

async function freezeKeeper(node) {
  const pid = await stack.pid(node);
  signal(pid, 'SIGSTOP');
  return () => sleep(FREEZE_MS).then(() => signal(pid, 'SIGCONT'));
}

/** Its keeper is the remedy. */
async function crash(node) {
  signal(stack.postmasterPid(node), 'SIGKILL');
  return async () => {};
}

const FAULTS: Record<string, (nodes) => Promise<() => Promise<unknown>>> = {
  'both admins are killed': () => kill('us-east/admin', 'eu-west/admin'),
  'both admins freeze': () => freeze('us-east/admin', 'eu-west/admin'),
  'the target is killed': ({ to }) => kill(to),
  'the target freezes': ({ to }) => freeze(to),
  "the target's PostgreSQL crashes": ({ to }) => crash(to),
  "the target's keeper freezes": ({ to }) => freezeKeeper(to),
  'the old primary is killed': ({ from }) => kill(from),
  'the old primary freezes': ({ from }) => freeze(from),
  "the old primary's PostgreSQL crashes": ({ from }) => crash(from),
  "the old primary's keeper freezes": ({ from }) => freezeKeeper(from),
};

test.each([
  ['drain', 'both admins are killed', 'across'],
  ['drain', 'the target freezes', 'within'],
  ['drain', 'the old primary is killed', 'across'],
  ['drain', 'the old primary freezes', 'within'],
  ['seal', 'the target is killed', 'across'],
  ['seal', "the target's keeper freezes", 'within'],
  ['seal', "the old primary's PostgreSQL crashes", 'within'],
  ['seal', "the old primary's keeper freezes", 'across'],
  ['decided', 'both admins freeze', 'within'],
  ['decided', "the target's PostgreSQL crashes", 'across'],
  ['decided', 'the old primary is killed', 'within'],
  ['promoting', 'the target is killed', 'across'],
  ['promoting', 'the target freezes', 'within'],
  ['promoting', 'the old primary freezes', 'across'],
] as const)('at %s, %s (%s regions): one primary, and nothing lost', async (step, fault, way) => {
  const before = await stack.healthy();
  const from = before.primary;
  const to = way === 'across' ? acrossFrom(from) : siblingOf(from);
  await using load = new Load(stack, { writers: 1 });
  await using direct = await DirectWriters.start(stack, from);
  await load.flowing();

  const { id, cli, release } = await stack.holdAt(step, to);
  const remedy = await FAULTS[fault]({ from, to });
  await release();
  await remedy();

  const { code, output } = await cli.ended;
  const after = await stack.healthy();
  await load.flowing();
  const { state } = (await stack.admin('us-east')('GET', `/v1/cluster/operations/${id}`)).json;
  expect({ state, code, ...after, output }).toMatchObject(
    state === 'switched'
      ? { code: 0, primary: to, epoch: before.epoch + 1 }
      : { state: 'rolled_back', code: 1, ...before },
  );
  // Only a database's fault may cost a request.
  expect(fault.includes('admins') ? load.failures : []).toEqual([]);
  await load.expectIntact(after.primary);
  await direct.expectIntact(after.primary);
});
