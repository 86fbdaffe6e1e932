import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';

export interface SecretSource {
  /** Undefined if there is no such secret. Throws if it exists and cannot be read. */
  get(name: string): string | undefined;
}

const MAX_FILE_BYTES = 64 * 1024;

/** `PROBECTL_SECRET_NAME`, or else the file `NAME` in `PROBECTL_SECRETS_DIR`. Blank is unset. */
export function secretsFrom(environment: Record<string, string | undefined>): SecretSource {
  const folder = environment.PROBECTL_SECRETS_DIR?.trim();
  // Short, so that a rotated file takes effect at once; enough, when many checks share a secret.
  const files = new LRUCache<string, string>({
    max: 1_000,
    ttl: 500,
    memoMethod: readSecretFile,
  });
  const lookUp = (name: string): string | undefined =>
    environment[`PROBECTL_SECRET_${name}`]?.trim() ||
    (folder && files.memo(join(folder, name))) ||
    undefined;
  return { get: (name) => lookUp(name) ?? lookUp(name.toUpperCase()) };
}

function readSecretFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return '';
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) {
    throw new Error(`${path} must be a file of at most 64 KiB`);
  }
  return readFileSync(path, 'utf8').trim();
}
