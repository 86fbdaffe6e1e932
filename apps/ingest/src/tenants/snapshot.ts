import type { ConfigVersion } from '@probectl/contracts';
import type { Shard, Transaction } from '@probectl/ha-core';
import { readConfigRevision } from '@probectl/metadata';

/** Long enough for ha-core to give up on a silent node and ask another. */
export const READ_TIMEOUT_MS = 4_000;
/** For a tenant's whole list of checks. */
export const LIST_TIMEOUT_MS = 15_000;

export async function readVersion(tx: Transaction, tenantId: string): Promise<ConfigVersion> {
  return { epoch: tx.epoch, revision: await readConfigRevision(tx, tenantId) };
}

/** A read may land on a replica or a former primary, where "not found" may only mean "not yet". */
export async function isOnPrimary(tx: Transaction, shard: Shard): Promise<boolean> {
  if (tx.epoch < (shard.status().highest_epoch ?? 0)) return false;
  const { rows } = await tx.query<{ primary: boolean }>(
    'SELECT NOT pg_is_in_recovery() AS primary',
  );
  return rows[0]?.primary === true;
}
