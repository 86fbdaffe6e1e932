import { setTimeout as sleep } from 'node:timers/promises';

/** Waits 100 ms after the first attempt and twice as long after each further one, or until `signal` aborts. */
export async function pause(attempt: number, maxMs: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.min(100 * 2 ** attempt, maxMs), undefined, { signal }).catch(() => undefined);
}
