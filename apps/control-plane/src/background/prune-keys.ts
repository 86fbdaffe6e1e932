import type { Pass, Shard } from '@probectl/ha-core';
import { deleteExpiredKeys, hasExpiredKeys } from '@probectl/metadata';

const BATCH_KEYS = 5_000;

/** Deletes expired idempotency keys in short transactions, and writes nothing if there are none. */
export async function pruneExpiredKeys(shard: Shard, pass: Pass): Promise<void> {
  while (await shard.read(hasExpiredKeys, { signal: pass.signal })) {
    await pass.write((tx) => deleteExpiredKeys(tx, BATCH_KEYS));
  }
}
