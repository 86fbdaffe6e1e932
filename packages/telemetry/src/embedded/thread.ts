import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { LIMITS } from '@probectl/contracts';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { ThreadCalls, ThreadData } from './thread-main.ts';

const CALL_TIMEOUT_MS = 30_000;
const MAIN = new URL(`./thread-main${extname(import.meta.url)}`, import.meta.url);

export interface Thread {
  readonly calls: BirpcReturn<ThreadCalls, object>;
  close(): Promise<void>;
}

/** One connection on a thread of its own, since node:sqlite blocks on every lock and sync. */
export async function openThread(path: string): Promise<Thread> {
  const workerData: ThreadData = { path, maxReplyBytes: LIMITS.queryReplyBytes };
  const worker = new Worker(MAIN, { workerData });
  const calls = createBirpc<ThreadCalls, object>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      timeout: CALL_TIMEOUT_MS,
    },
  );
  const refuse = (error: Error): void => calls.$close(error);
  worker.on('error', refuse);
  try {
    await calls.ready();
  } catch (error) {
    await worker.terminate();
    throw error;
  }
  // A thread that dies from here on takes the process with it, to be restarted.
  worker.off('error', refuse);
  return {
    calls,
    close: async () => {
      try {
        await calls.close();
      } finally {
        calls.$close();
        await worker.terminate();
      }
    },
  };
}
