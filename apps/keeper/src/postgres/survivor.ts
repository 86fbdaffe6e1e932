import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shutDown } from './shut-down.ts';

/**
 * Clears the way for a new postmaster in `folder`: stops one that outlived its keeper, and removes
 * a postmaster.pid whose number now belongs to something else. PostgreSQL itself still refuses to
 * start while any old backend is attached to the folder's shared memory.
 */
export async function stopSurvivor(folder: string): Promise<void> {
  const pidFile = join(folder, 'postmaster.pid');
  if (!existsSync(pidFile)) return;
  const pid = Number.parseInt(readFileSync(pidFile, 'utf8'), 10);
  if (pid > 0) await shutDown(pid, () => isServerOf(folder, pid));
  rmSync(pidFile, { force: true });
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
