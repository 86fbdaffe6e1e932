// One ingest replica, from its build, on NATS and ClickHouse: how fast it acknowledges against a bare
// Fastify route, how fast it drains against direct insertion, and whether its memory grows.
import { waitFor } from '@probectl/devstack/testing';
import { byThirds, median, type BenchOptions, type Finding } from './finding.ts';
import { directPerSecond } from './ingest-direct.ts';
import { acceptedPerSecond, makeBatches, sendBatches } from './ingest-load.ts';
import { startRegion, startServer, type Region } from './ingest-region.ts';

const FULL_BATCH = 1_000;
const SMALL_BATCH = 50;
const SLICES = 5;
const SLICE_MS = 600;
const DRAINED_BATCHES = { native: 800, emulated: 199 };
/** The first third is for warming up: V8 takes half a minute to settle on its heap's size. */
const OVERLOAD_SECONDS = 90;
const TARGETS = { acknowledge: 0.5, drain: 0.7, memory: 1.1 };

const STORED = 'probectl_ingest_results_stored_total';
const CPU = 'process_cpu_seconds_total';

interface Comparison {
  readonly ratio: number;
  readonly measured: string;
}

const rounded = (value: number): string => Math.round(value).toLocaleString('en-US');

function atLeast(target: number, what: string, { ratio, measured }: Comparison): Finding {
  return { what, measured, target: { text: `${target} or more`, met: ratio >= target } };
}

export async function* run({ samples = SLICES }: BenchOptions = {}): AsyncIterable<Finding> {
  const region = await startRegion();
  const bare = await startServer('ingest-baseline.ts');
  const store = region.store.emulated ? 'ClickHouse under emulation' : 'ClickHouse';
  const compare = (size: number, storing: boolean): Promise<Comparison> =>
    acknowledge(region, bare.url, { size, storing, samples });
  try {
    yield* drain(region, store);
    const what = `Acknowledging while it stores, with ${store} on the same cores`;
    yield atLeast(TARGETS.acknowledge, what, await compare(FULL_BATCH, true));
    yield await memory(region);

    region.store.freeze();
    const alone = await compare(FULL_BATCH, false);
    yield atLeast(TARGETS.acknowledge, 'Acknowledging with the store paused', alone);
    const { measured } = await compare(SMALL_BATCH, false);
    yield { what: `The same in batches of ${SMALL_BATCH}, not ${FULL_BATCH}`, measured };
  } finally {
    await Promise.all([bare.process.kill(), region.stop()]);
  }
}

/** Fills the stream while the store is paused, and times its emptying. */
async function* drain(region: Region, store: string): AsyncIterable<Finding> {
  const count = DRAINED_BATCHES[region.store.emulated ? 'emulated' : 'native'];
  const batches = makeBatches(region.checkIds, count + 1, FULL_BATCH);
  const send = (some: Buffer[]): Promise<number> =>
    sendBatches(region.ingest.url, region.tokens, () => some.pop());
  const stored = (results: number): Promise<boolean> =>
    waitFor('the store', async () => (await region.metric(STORED)) >= results, {
      timeoutMs: 120_000,
    });
  // This one waits for the schema.
  await stored(await send(batches.splice(0, 1)));

  region.store.freeze();
  const results = await send(batches);
  const streamBytes = await region.streamBytes();
  const [cpuBefore, startedAtMs] = [await region.metric(CPU), performance.now()];
  region.store.thaw();
  await stored(FULL_BATCH + results);
  const ours = (results * 1_000) / (performance.now() - startedAtMs);
  const cpuUs = (((await region.metric(CPU)) - cpuBefore) * 1e6) / results;

  const direct = await directPerSecond(region);
  const ratio = ours / direct;
  const measured = `${ratio.toFixed(2)} of direct insertion (${rounded(ours)} against ${rounded(direct)} results a second)`;
  yield atLeast(TARGETS.drain, `Draining into ${store}`, { ratio, measured });
  yield {
    what: 'One result',
    measured: `${rounded(streamBytes / results)} bytes in the stream, ${cpuUs.toFixed(1)} µs of ingest's CPU to drain`,
  };
}

/** In alternating slices. Ingest and the store are frozen during the baseline's, which has the machine. */
async function acknowledge(
  region: Region,
  bareUrl: string,
  { size, storing, samples }: { size: number; storing: boolean; samples: number },
): Promise<Comparison> {
  const { ingest, tokens } = region;
  const batches = makeBatches(region.checkIds, 20, size);
  const busy = storing ? [ingest.process, region.store] : [ingest.process];
  const pairs: { ours: number; bare: number }[] = [];
  for (let slice = 0; slice <= samples; slice++) {
    const ours = await acceptedPerSecond(ingest.url, tokens, batches, SLICE_MS);
    await region.trimStream();
    for (const one of busy) one.freeze();
    const bare = await acceptedPerSecond(bareUrl, tokens, batches, SLICE_MS);
    for (const one of busy) one.thaw();
    // The first warms both up.
    if (slice > 0) pairs.push({ ours, bare });
  }
  const ratio = median(pairs.map(({ ours, bare }) => ours / bare));
  const rate = (side: 'ours' | 'bare'): string => rounded(median(pairs.map((pair) => pair[side])));
  const measured = `${ratio.toFixed(2)} of bare Fastify (${rate('ours')} against ${rate('bare')} results a second)`;
  return { ratio, measured };
}

/** While results come as fast as they are taken, which is faster than they can be stored. */
async function memory(region: Region): Promise<Finding> {
  const batches = makeBatches(region.checkIds, 20, FULL_BATCH);
  const mebibytes: number[] = [];
  let results = 0;
  while (mebibytes.length < OVERLOAD_SECONDS) {
    results += await acceptedPerSecond(region.ingest.url, region.tokens, batches, 1_000);
    mebibytes.push((await region.metric('process_resident_memory_bytes')) / 2 ** 20);
    await region.trimStream();
  }
  const thirds = byThirds(mebibytes, median);
  const [, middle, last] = thirds;
  return {
    what: `Memory over ${OVERLOAD_SECONDS} s of overload (${(results / 1e6).toFixed(1)} million results)`,
    measured: `${thirds.map(rounded).join(', ')} MiB by thirds, ${rounded(Math.max(...mebibytes))} at most`,
    target: {
      text: `last within ${TARGETS.memory} of middle`,
      met: last <= middle * TARGETS.memory,
    },
  };
}
