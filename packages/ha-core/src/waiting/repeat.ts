import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

/** Waits, or returns early when `signal` aborts. */
export async function pause(durationMs: number, signal: AbortSignal): Promise<void> {
  await delay(durationMs, undefined, { signal }).catch(() => {});
}

/** Starts `task` now and every `intervalMs` until `signal` aborts. Runs never overlap. */
export async function repeat(
  intervalMs: number,
  signal: AbortSignal,
  task: () => Promise<void> | void,
): Promise<void> {
  while (!signal.aborted) {
    const dueAt = performance.now() + intervalMs;
    await task();
    await pause(Math.max(0, dueAt - performance.now()), signal);
  }
}

/** A controller whose signal every call in flight may listen to. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
