import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { RE2JS } from 're2js';
import type { Run } from '../run/run.ts';

/** Characters times instructions. RE2 is linear in each, but the product can take seconds. */
const INLINE_STEPS = 200_000;

const WORKER_SOURCE = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const { RE2JS } = process.getBuiltinModule('node:module').createRequire(workerData)(workerData);
  parentPort.on('message', ({ pattern, text }) => {
    parentPort.postMessage(RE2JS.compile(pattern).test(text));
  });
`;

const compiled = new LRUCache<string, RE2JS>({
  max: 1_000,
  memoMethod: (pattern) => RE2JS.compile(pattern),
});
const inTurn = pLimit(4);
/** One worker is kept between matches; the others last only as long as a burst. */
let spare: Worker | undefined;

/** Whether `pattern` is found in `text`. Long matches leave the event loop, to delay no other check. */
export async function matchPattern(run: Run, pattern: string, text: string): Promise<boolean> {
  const program = compiled.memo(pattern);
  if (program.programSize() * text.length <= INLINE_STEPS) return program.test(text);
  const job = { pattern, text };
  const ended = new AbortController();
  run.onEnd(() => {
    job.text = '';
    ended.abort();
  });
  return inTurn(matchInWorker, job, ended.signal);
}

async function matchInWorker(job: object, signal: AbortSignal): Promise<boolean> {
  signal.throwIfAborted();
  const worker = spare ?? startWorker();
  spare = undefined;
  try {
    worker.postMessage(job);
    const [found] = await once(worker, 'message', { signal });
    spare ??= worker;
    return found === true;
  } finally {
    worker.unref();
    if (spare !== worker) void worker.terminate();
  }
}

function startWorker(): Worker {
  const workerData = createRequire(import.meta.url).resolve('re2js');
  const worker = new Worker(WORKER_SOURCE, { eval: true, workerData, execArgv: [] });
  return worker.on('error', () => {
    if (spare === worker) spare = undefined;
  });
}
