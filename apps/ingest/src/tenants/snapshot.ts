import type { ConfigVersion } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import { readConfigRevision } from '@probectl/metadata';

/** How long a small read may take before what is cached is used instead. */
export const READ_TIMEOUT_MS = 2_000;
/** For a tenant's whole list of checks. */
export const LIST_TIMEOUT_MS = 15_000;

export async function readVersion(tx: Transaction, tenantId: string): Promise<ConfigVersion> {
  return { epoch: tx.epoch, revision: await readConfigRevision(tx, tenantId) };
}

/** A read that prefers the writer may get a replica, where "not found" may only mean "not yet". */
export async function isOnPrimary(tx: Transaction): Promise<boolean> {
  const { rows } = await tx.query<{ primary: boolean }>(
    'SELECT NOT pg_is_in_recovery() AS primary',
  );
  return rows[0]?.primary === true;
}
