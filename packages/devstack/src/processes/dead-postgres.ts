import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeProcess } from './process-table.ts';

/**
 * Clears what a reboot would, once a PostgreSQL and all its backends have been killed: its System V
 * segment, of which a machine has few, and its lock file. In a container whose first process reaps
 * nothing the dead server stays a zombie, which PostgreSQL takes for a live holder of that lock.
 */
export function clearDeadPostgres(dataDir: string): void {
  const lockFile = join(dataDir, 'postmaster.pid');
  let lines: string[];
  try {
    lines = readFileSync(lockFile, 'utf8').split('\n');
  } catch {
    return;
  }
  // A server in single-user mode writes its id negated.
  if (describeProcess(Math.abs(Number(lines[0])))) return;
  // The key comes from the data folder's inode, so it names no other server's segment.
  const key = /^\s*(\d+)\s+\d+$/.exec(lines[6] ?? '')?.[1];
  if (key) spawnSync('ipcrm', ['-M', key]);
  rmSync(lockFile, { force: true });
}

/** The files in /dev/shm that a PostgreSQL process uses. Killed, it leaves them until a reboot. */
export function postgresMemoryFiles(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/maps`, 'utf8').match(/\/dev\/shm\/PostgreSQL\.\d+$/gm) ?? [];
  } catch {
    return [];
  }
}
