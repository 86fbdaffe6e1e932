import { FailoverRun } from './run-failover.ts';
import { failOverTogether } from './shard-failover.ts';

/** Runs a failover to `a` against keepers that answer as told, and lists what they were asked. */
async function run(answer, plan = {}) {
  const asked = [];
  const step = (name) => async () => (asked.push(name), {});
  const steps = new FailoverRun(
    { id: 'o', state: 'running', revision: 0, steps: [] } as any,
    {
      target: 'a',
      promotes: true,
      isolate: [],
      standbys: ['b'],
      followers: ['b'],
      confirming: ['b'],
      ...plan,
    } as any,
    ['b', 'a'],
    {
      order: async (node, { order }) => (asked.push(`${order} ${node}`), answer(order, node) ?? {}),
      advanceSequences: step('sequences'),
      verify: step('verify'),
    },
  );
  const [operation] = await failOverTogether(new Map([['main', steps]]));
  return { operation, asked };
}

const failing = (failed) => (order) => {
  if (order === failed) throw new Error('no');
};

test('one that was interrupted after publishing finishes without touching sequences', async () => {
  const { operation, asked } = await run((order) =>
    order === 'fence' ? { epoch: 2, published: true } : undefined,
  );
  expect(operation).toMatchObject({ state: 'switched', epoch: 2 });
  expect(asked).not.toContain('sequences');
});

test('it halts before promoting rather than go on with less durability than was planned', async () => {
  const { operation, asked } = await run(failing('follow'));
  expect(operation).toMatchObject({
    state: 'running',
    error: expect.stringContaining('b did not attach'),
  });
  expect(asked).not.toContain('promote a');
  expect((await run(failing('follow'), { resumes: {} })).operation.state).toBe('switched');
});

test('one that loses the race at the first keeper leaves the others alone', async () => {
  expect((await run(failing('record'))).asked).toEqual(['record a']);
});
