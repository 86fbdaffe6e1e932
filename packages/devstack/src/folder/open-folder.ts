import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DevstackError, messageOf } from '../devstack-error.ts';
import { waitFor } from '../wait-for.ts';
import { tryLockFolder, type FolderLock } from './folder-lock.ts';
import { readStackFile } from './stack-file.ts';

/** Others may pass through but not list: under root, the keepers run as another user. */
export const PASSABLE = 0o711;

/** How long a stack may take to stop: two rounds of grace, and time to spare. */
export const STOP_TIMEOUT_MS = 45_000;

/** Makes the folder if need be and locks it, waiting only for a stack that is on its way down. */
export async function openFolder(dir: string, signal: AbortSignal): Promise<FolderLock> {
  let lock: FolderLock | undefined;
  try {
    const made = mkdirSync(dir, { recursive: true, mode: PASSABLE });
    if (made) writeFileSync(join(dir, '.gitignore'), '*\n');
    lock = tryLockFolder(dir);
  } catch (error) {
    throw new DevstackError(
      'folder_unusable',
      `Cannot keep a stack in ${dir} (${messageOf(error)}). Set PROBECTL_DEV_DIR to a folder of your own.`,
    );
  }
  if (lock) return lock;

  const stack = await readStackFile(dir).catch(() => undefined);
  if (stack?.state === 'stopping') {
    return waitFor(`the stack in ${dir} to stop`, () => tryLockFolder(dir), {
      timeoutMs: STOP_TIMEOUT_MS,
      signal,
    });
  }
  throw new DevstackError(
    'already_running',
    `A stack is already running in ${dir}. Stop it with \`probectl dev down\`, or set PROBECTL_DEV_DIR to another folder to run a second one.`,
  );
}
