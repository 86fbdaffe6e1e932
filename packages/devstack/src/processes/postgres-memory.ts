import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Frees the System V segment that a killed PostgreSQL leaves, of which a machine has few.
 * It goes by key, which comes from the data folder's inode and so names no other server's.
 */
export function releasePostgresMemory(dataDir: string): void {
  let lock: string;
  try {
    lock = readFileSync(join(dataDir, 'postmaster.pid'), 'utf8');
  } catch {
    return;
  }
  const key = /^\s*(\d+)\s+\d+$/.exec(lock.split('\n')[6] ?? '')?.[1];
  if (key) spawnSync('ipcrm', ['-M', key]);
}
