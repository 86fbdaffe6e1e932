// Whether anything grows on a stack that is kept under load. Retention and full backups are set to
// their shortest, so that the run reaches the steady state that takes a month by default.
import { setTimeout as sleep } from 'node:timers/promises';
import { byThirds, median, type BenchOptions, type Finding } from './finding.ts';
import { LocalStack } from './local-stack.ts';
import { readFiles, readServers, type Reading, type Resource } from './soak-gauges.ts';
import { SoakLoad, type Tally } from './soak-load.ts';

const MINUTES = 30;
const SERVERS_EVERY_MS = 10_000;
/** Files peak for a moment, as when a backup is whole and the one before has yet to go. */
const FILES_EVERY_MS = 1_000;
const RETENTION_MS = 3_600_000;
const SETTINGS = {
  PROBECTL_RETENTION: `${RETENTION_MS}ms`,
  PROBECTL_TELEMETRY_BACKUP_FULL: '*/5 * * * *',
};
const MIB = 2 ** 20;
const MOST_GROWTH = 1.1;

/** `noise` is growth too small to tell from chance. Files are cut back in cycles, hence their peak. */
const JUDGED: Record<Resource, { of: (values: number[]) => number; noise: number; unit: number }> =
  {
    memory: { of: median, noise: 4 * MIB, unit: MIB },
    connections: { of: median, noise: 3, unit: 1 },
    files: { of: median, noise: 3, unit: 1 },
    WAL: { of: peak, noise: 4 * MIB, unit: MIB },
    disk: { of: peak, noise: 4 * MIB, unit: MIB },
    records: { of: peak, noise: 0, unit: MIB },
  };

/** A sample is a minute. The first third is for warming up; the last must be level with the second. */
export async function* run({ samples: minutes = MINUTES }: BenchOptions): AsyncIterable<Finding> {
  const stack = await LocalStack.upWith(SETTINGS);
  try {
    const load = new SoakLoad(stack);
    const past = await load.prepare(RETENTION_MS);
    yield { what: 'Results stored beforehand', measured: past.toLocaleString('en') };
    const signal = AbortSignal.timeout(minutes * 60_000);
    const [servers, files] = await Promise.all([
      readUntil(signal, SERVERS_EVERY_MS, () => readServers(stack)),
      readUntil(signal, FILES_EVERY_MS, () => readFiles(stack)),
      load.run(signal),
    ]);
    yield* describeLoad(load.tally, minutes * 60);
    const crashes = Object.values(stack.file.processes).reduce((n, one) => n + one.crashes, 0);
    yield { what: 'Crashes', measured: `${crashes}`, target: { text: 'none', met: crashes === 0 } };
    for (const rounds of [servers, files]) yield* judge(rounds, load.tally);
  } finally {
    await stack.down();
  }
}

async function readUntil(
  signal: AbortSignal,
  everyMs: number,
  read: () => Promise<Reading[]>,
): Promise<Reading[][]> {
  const rounds: Reading[][] = [];
  while (!signal.aborted) {
    rounds.push(await read());
    await sleep(everyMs, undefined, { signal }).catch(() => {});
  }
  return rounds;
}

function* describeLoad(tally: Tally, seconds: number): Iterable<Finding> {
  const { probes, changes, reads, pages, switchovers, failures } = tally;
  const rate = (count: number): string => (count / seconds).toFixed(0);
  yield {
    what: 'Load',
    measured: `${rate(probes)} probes, ${rate(changes)} changes and ${rate(reads)} reads a second; ${pages} notifications, ${switchovers} switchovers`,
  };
  yield {
    what: 'Failed requests',
    measured: [failures.length, ...new Set(failures)].slice(0, 6).join('\n  '),
    target: { text: 'none', met: failures.length === 0 },
  };
}

function* judge(rounds: readonly Reading[][], { changes }: Tally): Iterable<Finding> {
  const parts = new Map(rounds.flat().map((one) => [`${one.resource}, ${one.part}`, one]));
  for (const [what, { resource, part }] of [...parts].toSorted(([a], [b]) => a.localeCompare(b))) {
    const { of, noise, unit } = JUDGED[resource];
    const series = rounds.map((round) =>
      round
        .filter((one) => one.resource === resource && one.part === part)
        .reduce((sum, { value }) => sum + value, 0),
    );
    const thirds = byThirds(series, of);
    const [, middle, last] = thirds;
    const measured = `${thirds.map((value) => Math.round(value / unit)).join(', ')}${unit === MIB ? ' MiB' : ''}`;
    if (resource === 'records') {
      const bytes = (last - middle) / (changes / 3);
      yield { what, measured: `${measured}: ${bytes.toFixed(0)} bytes a change` };
    } else {
      const met = last <= Math.max(middle * MOST_GROWTH, middle + noise);
      yield { what, measured, target: { text: 'flat', met } };
    }
  }
}

function peak(values: number[]): number {
  return Math.max(...values);
}
