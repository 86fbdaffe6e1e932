// `npm run bench -- [NAME…] [--samples N] [--chart]`. Each benchmark compares with a baseline or a peer
// in the same run, so run it on an otherwise idle machine. Exit 1 means that a target was missed.
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import type { BenchOptions, Finding } from './finding.ts';
import { measureStolenTime } from './stolen-time.ts';

type Benchmark = { run(options: BenchOptions): AsyncIterable<Finding> };

const BENCHMARKS: Record<string, () => Promise<Benchmark>> = {
  fence: () => import('./fence.ts'),
  switchover: () => import('./switchover.ts'),
  failover: () => import('./failover.ts'),
  paging: () => import('./paging.ts'),
  agent: () => import('./agent.ts'),
  ingest: () => import('./ingest.ts'),
  overview: () => import('./overview.ts'),
  store: () => import('./store.ts'),
  soak: () => import('./soak.ts'),
};
/** It takes longer than all the others together, so it runs only when named. */
const ONLY_BY_NAME = 'soak';

function readArguments(): BenchOptions & { asked: string[] } {
  try {
    const { positionals: asked, values } = parseArgs({
      allowPositionals: true,
      options: { samples: { type: 'string' }, chart: { type: 'boolean' } },
    });
    const unknown = asked.filter((name) => !Object.hasOwn(BENCHMARKS, name));
    if (unknown.length > 0) {
      throw new Error(
        `No benchmark ${unknown.join(', ')}. There are: ${Object.keys(BENCHMARKS).join(', ')}`,
      );
    }
    if (!/^[1-9]\d?$/.test(values.samples ?? '1'))
      throw new Error('--samples must be from 1 to 99');
    return { asked, chart: values.chart, samples: Number(values.samples) || undefined };
  } catch (error) {
    console.error((error as Error).message);
    return process.exit(2);
  }
}

const { asked, ...options } = readArguments();
const memoryGib = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} ${process.arch} cores, ${memoryGib} GiB, Node ${process.versions.node}`,
);
for (const [name, load] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 ? !asked.includes(name) : name === ONLY_BY_NAME) continue;
  console.log(`\n== ${name}`);
  const stolen = measureStolenTime();
  for await (const { what, measured, target } of (await load()).run(options)) {
    const verdict = target ? ` [target ${target.text}: ${target.met ? 'met' : 'MISSED'}]` : '';
    console.log(`${what}: ${measured}${verdict}`);
    if (target?.met === false) process.exitCode = 1;
  }
  if (stolen) console.log(`CPU time that the host withheld: ${stolen().toFixed(1)}%`);
}
