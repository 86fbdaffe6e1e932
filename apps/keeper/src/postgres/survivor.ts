import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shutDown } from './shut-down.ts';

const PID_FILE = 'postmaster.pid';

/**
 * Clears the way for a new postmaster in `folder`: stops one that outlived its keeper, and removes
 * a postmaster.pid whose number now belongs to something else. PostgreSQL itself still refuses to
 * start while any old backend is attached to the folder's shared memory.
 */
export async function stopSurvivor(folder: string): Promise<void> {
  const pid = postmasterOf(folder);
  if (pid) await shutDown(pid, () => isServerOf(folder, pid));
  rmSync(join(folder, PID_FILE), { force: true });
}

/** The id of the postmaster that is running in `folder`, whoever started it. */
export function postmasterOf(folder: string): number | undefined {
  let pid: number;
  try {
    pid = Number.parseInt(readFileSync(join(folder, PID_FILE), 'utf8'), 10);
  } catch (error) {
    // A server that is stopping removes it at any moment.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  return pid > 0 && isServerOf(folder, pid) ? pid : undefined;
}

/** On Linux this holds for the postmaster's children too. */
export function isServerOf(folder: string, pid: number): boolean {
  if (process.platform !== 'linux') {
    const command = spawnSync('ps', ['-ww', '-o', 'command=', '-p', String(pid)], {
      encoding: 'utf8',
    });
    return command.stdout.includes(`postgres -D ${folder} `);
  }
  try {
    const isPostgres = readFileSync(`/proc/${pid}/comm`, 'utf8') === 'postgres\n';
    return isPostgres && realpathSync(`/proc/${pid}/cwd`) === realpathSync(folder);
  } catch {
    // It has gone, is a zombie, or is another user's.
    return false;
  }
}
