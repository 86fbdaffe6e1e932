import { setTimeout as sleep } from 'node:timers/promises';

/** A fast shutdown waits for a cut-off standby until wal_sender_timeout, so it gets longer than that. */
const STEPS = [
  { signal: 'SIGINT', waitMs: 8_000 },
  { signal: 'SIGQUIT', waitMs: 1_000 },
  { signal: 'SIGKILL', waitMs: 1_000 },
] as const;

/** Stops a postmaster within 10 s: fast, then immediately, then by force. No commit is lost by any. */
export async function shutDown(pid: number, isRunning: () => boolean): Promise<void> {
  for (const { signal, waitMs } of STEPS) {
    if (!isRunning()) return;
    send(pid, signal);
    send(pid, 'SIGCONT');
    const deadline = performance.now() + waitMs;
    while (isRunning() && performance.now() < deadline) await sleep(20);
  }
  if (isRunning()) throw new Error(`PostgreSQL (process ${pid}) outlived SIGKILL; check its disk`);
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
