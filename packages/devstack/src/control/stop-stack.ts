import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCK_FILE, tryLockFolder } from '../folder/folder-lock.ts';
import { writeJsonFile } from '../folder/json-file.ts';
import { STOP_TIMEOUT_MS } from '../folder/open-folder.ts';
import { killLeftovers, readProcessRecord } from '../folder/process-record.ts';
import { readStackFile, STACK_FILE } from '../folder/stack-file.ts';
import { isAlive } from '../processes/process-table.ts';
import { stopTree } from '../processes/process-tree.ts';
import { waitFor } from '../wait-for.ts';

/** Ends every process of the stack in `dir`, and says whether there was any. Its data stays. */
export async function stopStack(dir: string): Promise<{ wasRunning: boolean }> {
  if (!existsSync(join(dir, LOCK_FILE))) return { wasRunning: false };
  const hadSupervisor = await stopSupervisor(dir);
  const hadLeftovers = await cleanUpAfterSupervisor(dir);
  return { wasRunning: hadSupervisor || hadLeftovers };
}

/** Kills what a dead supervisor left, unless another has taken the folder and so done that. */
export async function cleanUpAfterSupervisor(dir: string): Promise<boolean> {
  const lock = existsSync(join(dir, LOCK_FILE)) && tryLockFolder(dir);
  if (!lock) return false;
  try {
    const hadLeftovers = await killLeftovers(dir);
    await markStopped(dir);
    return hadLeftovers;
  } finally {
    lock.release();
  }
}

/** By signal, not by order, so that it works on a supervisor that is frozen or stuck. */
async function stopSupervisor(dir: string): Promise<boolean> {
  // A supervisor that has only just taken the lock has yet to record itself.
  const holder = await waitFor(`the supervisor of ${dir} to show itself`, () => {
    const supervisor = readProcessRecord(dir)?.supervisor;
    if (supervisor && isAlive(supervisor)) return supervisor;
    const lock = tryLockFolder(dir);
    lock?.release();
    return lock && 'nobody';
  });
  if (holder === 'nobody') return false;
  await stopTree(holder, 'SIGTERM', STOP_TIMEOUT_MS);
  return true;
}

async function markStopped(dir: string): Promise<void> {
  const stack = await readStackFile(dir).catch(() => undefined);
  if (!stack || stack.state === 'stopped') return;
  const processes = Object.entries(stack.processes).map(([name, status]) => [
    name,
    { ...status, state: 'stopped', pid: null },
  ]);
  writeJsonFile(join(dir, STACK_FILE), {
    ...stack,
    state: 'stopped',
    partitioned: false,
    processes: Object.fromEntries(processes),
  });
}
