import { EU1, US1 } from '../../plan/snapshots.fixture.ts';
import {
  boundariesOf,
  failuresAmong,
  narrowFaults,
  nodeFaults,
  otherFaults,
  SETUPS,
  twoFaults,
} from './scenarios.fixture.ts';
import { simulate, type Fault, type Scenario } from './world.fixture.ts';

describe.each(SETUPS)('$kind to $to under $replication', (setup) => {
  const withEach = (cases: Fault[][]) => cases.map((faults, seed) => ({ ...setup, seed, faults }));
  const atEachStep = async (faultsAt: (at: string) => Fault[]) =>
    withEach((await boundariesOf(setup)).flatMap(faultsAt).map((fault) => [fault]));

  test('with no fault, it switches', async () => {
    const { violations, operations, reached } = await simulate({ ...setup, seed: 0, faults: [] });
    expect([...violations]).toEqual([]);
    expect(operations).toMatchObject([{ state: 'switched', to: setup.to, epoch: 2 }]);
    expect([...reached]).toEqual(
      expect.arrayContaining(['before pin', 'after seal', 'after cluster_promote', 'after rejoin']),
    );
  });

  test('any keeper or server may be killed or frozen at any step', async () => {
    const faultsAt = (at: string) => [
      ...nodeFaults(at, 2_500).filter(({ kind }) => kind === 'kill'),
      ...nodeFaults(at, 11_000).filter(({ kind }) => kind === 'freeze'),
    ];
    expect(await failuresAmong(await atEachStep(faultsAt))).toEqual([]);
  });

  test('the deadline may pass, admin may ask again and orders may go astray at any step', async () => {
    expect(await failuresAmong(await atEachStep(otherFaults))).toEqual([]);
  });

  test('a deadline that passes before the decision rolls back, and is named', async () => {
    const faults = [{ at: 'after seal', kind: 'deadline' } as const];
    expect((await simulate({ ...setup, seed: 0, faults })).operations).toMatchObject([
      { state: 'rolled_back', error: expect.stringContaining('timeout of 30000 ms') },
    ]);
  });

  test.each(Object.entries(narrowFaults(setup)))('%s', async (_, cases) => {
    expect(await failuresAmong(withEach(cases))).toEqual([]);
  });
});

test('two faults at random', async () => {
  const boundaries = await Promise.all(SETUPS.map(boundariesOf));
  const scenarios = Array.from({ length: 500 }, (_, seed) => twoFaults(seed, boundaries));
  expect(await failuresAmong(scenarios)).toEqual([]);
});

test('a seed replays its run', async () => {
  const scenario = twoFaults(7, await Promise.all(SETUPS.map(boundariesOf)));
  const [first, again] = [await simulate(scenario), await simulate(scenario)];
  expect(again.operations).toEqual(first.operations);
  expect(again.acknowledged).toEqual(first.acknowledged);
});

describe('it fails without', () => {
  const setup = { kind: 'switchover', to: EU1, replication: 'async' } as const;
  const killOldKeeper = { kind: 'kill', node: US1, part: 'keeper', forMs: 4_000 } as const;

  test.each<[Scenario['without'], Fault[]]>([
    ['the pin', []],
    [
      'the durable decision',
      [
        { at: 'before pg_promote', ...killOldKeeper },
        { at: 'before pg_promote', kind: 'freeze', node: EU1, part: 'keeper', forMs: 8_000 },
      ],
    ],
    [
      'the durable refusal',
      narrowFaults(setup)['an order to promote arrives after a refusal and a restart']![0]!,
    ],
  ])('%s', async (without, faults) => {
    const guarded = Array.from({ length: 10 }, (_, seed) => ({ ...setup, seed, faults }));
    expect(await failuresAmong(guarded)).toEqual([]);
    expect(
      await failuresAmong(guarded.map((scenario) => ({ ...scenario, without }))),
    ).toContainEqual(expect.stringContaining('an acknowledged write is lost'));
  });
});
