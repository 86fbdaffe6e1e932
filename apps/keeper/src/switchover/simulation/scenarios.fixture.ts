import { EU1, EU2, US1, US2 } from '../../plan/snapshots.fixture.ts';
import { Scheduler } from './scheduler.fixture.ts';
import { NODES, simulate, type Fault, type Scenario } from './world.fixture.ts';

export type Setup = Pick<Scenario, 'kind' | 'to' | 'replication'>;

export const SETUPS: Setup[] = [
  { kind: 'switchover', to: US2, replication: 'sync' },
  { kind: 'switchover', to: EU1, replication: 'sync' },
  { kind: 'switchover', to: US2, replication: 'async' },
  { kind: 'switchover', to: EU1, replication: 'async' },
  { kind: 'restart', to: US2, replication: 'sync' },
];

/** Shorter than any step's limit, longer than those in the pause, and longer than the promotion's. */
export const OUTAGES_MS = [300, 4_000, 12_000];

/** Before and after each step of a run in which nothing goes wrong. */
export async function boundariesOf(setup: Setup) {
  return [...(await simulate({ ...setup, seed: 0, faults: [] })).reached];
}

export function nodeFaults(at: string, forMs: number): Fault[] {
  return NODES.flatMap((node) =>
    (['kill', 'freeze'] as const).flatMap((kind) =>
      (['keeper', 'postgres', 'both'] as const).map((part) => ({ at, kind, node, part, forMs })),
    ),
  );
}

export function otherFaults(at: string): Fault[] {
  const kinds = ['lost reply', 'late order', 'duplicate order'] as const;
  const sendsOrder = /^before .*\//.test(at);
  return [
    { at, kind: 'deadline' },
    { at, kind: 'repeated request' },
    ...[2, 600, 2_500].map((lookMs): Fault => ({ at, kind: 'rival request', lookMs })),
    ...(sendsOrder
      ? kinds.flatMap((kind) => OUTAGES_MS.map((forMs) => ({ at, kind, forMs })))
      : []),
  ];
}

/** Combinations too narrow for chance to find. */
export function narrowFaults({ to }: Setup): Record<string, Fault[][]> {
  const strike =
    (kind: 'kill' | 'freeze', node: string, part: 'keeper' | 'postgres') =>
    (at: string, forMs: number, delayMs = 0): Fault => ({ kind, node, part, at, forMs, delayMs });
  const [killOldKeeper, killTargetsKeeper] = [
    strike('kill', US1, 'keeper'),
    strike('kill', to, 'keeper'),
  ];
  const promote = `before promote ${to}`;
  const delaysMs = Array.from({ length: 12 }, (_, index) => 100 + index * 200);
  return {
    'a server asked to promote outlives its keeper': [
      [
        killTargetsKeeper('after pg_promote', 300),
        strike('freeze', to, 'postgres')('after pg_promote', 6_000),
      ],
    ],
    'an order to promote arrives after a refusal and a restart': [
      [
        { at: promote, kind: 'duplicate order', forMs: 700 },
        strike('kill', to, 'postgres')(promote, 100),
        killTargetsKeeper(`after promote ${to}`, 100),
        strike('freeze', EU2, 'postgres')(`after promote ${to}`, 3_000),
      ],
    ],
    'the primary moves again while the first one is away': [
      [
        killOldKeeper(`after promote ${to}`, 12_000),
        { at: 'after cluster_promote', kind: 'rival request', delayMs: 3_000 },
      ],
    ],
    'the primary comes back before the first record is finished': delaysMs.map((delayMs) => [
      { at: `before conclude ${to}`, kind: 'lost reply', forMs: 4_900 },
      { at: 'after rejoin', kind: 'rival request', delayMs: 700 },
      killOldKeeper('after rejoin', 300, delayMs),
    ]),
  };
}

/** Two faults, the second often at or just after the first, or in the rollback that it causes. */
export function twoFaults(seed: number, boundaries: readonly string[][]): Scenario {
  const random = new Scheduler(seed);
  const index = random.below(SETUPS.length);
  const setup = SETUPS[index]!;
  const draw = (at: string): Fault => {
    const faults = random.below(3) ? nodeFaults(at, random.pick(OUTAGES_MS)) : otherFaults(at);
    const central = faults.filter((f) => !('node' in f) || [US1, setup.to].includes(f.node));
    const delayMs = random.pick([0, 0, 0, 3, 10, 250, 1_000, 4_100]);
    return { ...random.pick(random.below(2) ? central : faults), delayMs };
  };
  const first = random.pick(boundaries[index]!);
  const anywhere = random.pick([...boundaries[index]!, 'before reopen', 'after reopen']);
  return { ...setup, seed, faults: [draw(first), draw(random.pick([first, anywhere]))] };
}

/** The first few scenarios that break an invariant, each ready to be given to `simulate` again. */
export async function failuresAmong(scenarios: readonly Scenario[]) {
  const failures = [];
  for (const scenario of scenarios) {
    const { violations } = await simulate(scenario);
    if (violations.size > 0)
      failures.push(`${[...violations].join('; ')}: ${JSON.stringify(scenario)}`);
    if (failures.length === 5) break;
  }
  return failures;
}
