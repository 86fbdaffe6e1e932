import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

export const LOCK_FILE = 'lock';
const SQLITE_BUSY = 5;

export interface FolderLock {
  /** False once the folder has been deleted or moved, even if another stands in its place. */
  inPlace(): boolean;
  release(): void;
}

/**
 * Undefined while another process holds it. SQLite's lock is the kernel's, so it lasts while its
 * holder is frozen and ends the moment its holder dies; one that goes by a file's age does neither.
 */
export function tryLockFolder(dir: string): FolderLock | undefined {
  const path = join(dir, LOCK_FILE);
  const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  // The short wait settles a tie, in which both contenders would otherwise give up.
  const file = new DatabaseSync(path, { timeout: 50 });
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    const locked = inode();
    return { inPlace: () => inode() === locked, release: () => file.close() };
  } catch (error) {
    file.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
