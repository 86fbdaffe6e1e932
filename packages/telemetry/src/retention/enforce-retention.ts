import { pause } from '@probectl/contracts';
import type { TelemetryStore } from '../store/telemetry-store.ts';

const PASS_INTERVAL_MS = 600_000;
/** Lets other processes that share the store take their turn to write. */
const STEP_PAUSE_MS = 20;

/** Deletes expired results, now and every ten minutes, until `signal` aborts. It never rejects. */
export async function enforceRetention(
  store: TelemetryStore,
  options: { retentionMs: number; signal: AbortSignal; onError: (error: unknown) => void },
): Promise<void> {
  const { retentionMs, signal, onError } = options;
  while (!signal.aborted) {
    // Fixed for the pass, or results that expire meanwhile would keep it going.
    const beforeMs = Date.now() - retentionMs;
    try {
      while (!signal.aborted && (await store.prune(beforeMs)).more)
        await pause(STEP_PAUSE_MS, signal);
    } catch (error) {
      onError(error);
    }
    await pause(PASS_INTERVAL_MS, signal);
  }
}
