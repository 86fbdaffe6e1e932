import type { QuotaChoices, Role } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import { sql, type RawBuilder } from 'kysely';
import { claimKey, type KeyClaim, type KeyRecord } from '../idempotency/keys.ts';
import { PREPARED, tables } from '../schema/tables.ts';
import { putOffDeletion } from '../tenants/delete-tenant.ts';
import { entering, enterTenantOf } from '../tenants/scope.ts';
import { livingTenant } from '../tenants/tenants.ts';
import { hashToken } from './token-format.ts';

/** Whose token or session a request carries. */
export interface Caller {
  readonly type: 'token' | 'person';
  readonly id: string;
  readonly tenantId: string;
  readonly name: string;
  readonly role: Role;
  /** Those of its tenant's quotas that are not the default. */
  readonly quotas: QuotaChoices;
}

/** A person whose session and role this transaction has verified already. */
export type Vouched = Omit<Caller, 'type' | 'quotas'>;

/** A lock on one kind of a tenant's rows, held until the transaction ends. */
export interface TenantLock {
  readonly on: 'checks' | 'tokens' | 'agents' | 'status_page';
  readonly mode: 'shared' | 'exclusive';
}

export interface Admission {
  readonly token: string | Vouched;
  /** A caller with any other role is still returned, but locks and claims nothing. */
  readonly roles: readonly Role[];
  readonly lock?: TenantLock | undefined;
  readonly claim?: KeyClaim | undefined;
}

const LOCK_FUNCTIONS = {
  shared: sql`pg_advisory_xact_lock_shared`,
  exclusive: sql`pg_advisory_xact_lock`,
};

function callerWith(token: string | Vouched): RawBuilder<unknown> {
  if (typeof token !== 'string') {
    const { id, tenantId, name, role } = token;
    return sql`
      SELECT 'person' AS type, ${id}::uuid AS id, ${tenantId}::uuid AS "tenantId", ${name}::text AS name,
        ${role}::text AS role, quotas
      FROM (${livingTenant(sql`${tenantId}::uuid`)}) tenant`;
  }
  return sql`
    SELECT 'token' AS type, id, tenant_id AS "tenantId", name, role, quotas
    FROM tokens, LATERAL (${livingTenant(sql`tokens.tenant_id`)}) tenant WHERE hash = ${hashToken(token)}`;
}

/** Pins `tx` to the caller's tenant. */
export function findCaller(tx: Transaction, token: string | Vouched): Promise<Caller | undefined> {
  return enterTenantOf(tx, callerWith(token));
}

/**
 * Opens a mutation in one round trip: finds the caller, pins `tx` to its tenant, takes the lock,
 * then claims the idempotency key. Under READ COMMITTED, later statements see all that the lock's
 * earlier holders committed.
 */
export async function admitCaller(
  tx: Transaction,
  { token, roles, lock, claim }: Admission,
): Promise<{ caller: Caller; key: KeyRecord | undefined } | undefined> {
  const locking = lock
    ? sql`${LOCK_FUNCTIONS[lock.mode]}(hashtextextended(${`probectl.${lock.on}.`} || "tenantId", 0))`
    : sql`NULL`;
  const claiming = claim
    ? claimKey(sql`admitted`, claim)
    : sql`SELECT NULL AS fingerprint, NULL AS reply`;
  const { rows } = await sql<Caller & { fingerprint: Buffer | null; reply: Buffer | null }>`
    WITH caller AS MATERIALIZED (${entering(tx, callerWith(token))}),
    admitted AS MATERIALIZED (
      SELECT id, "tenantId" AS tenant_id, ${putOffDeletion(sql`"tenantId"`)} AS kept, ${locking} AS locked
      FROM caller WHERE role = ANY(${roles})
    ),
    claimed AS (${claiming})
    SELECT type, caller.id, "tenantId", name, role, quotas, fingerprint, reply
    FROM caller LEFT JOIN admitted ON admitted.id = caller.id LEFT JOIN claimed ON true
    WHERE "tenantId" IS NOT NULL
  `.execute(tables(tx, PREPARED));
  if (!rows[0]) return undefined;
  const { fingerprint, reply, ...caller } = rows[0];
  return { caller, key: fingerprint && reply ? { fingerprint, reply } : undefined };
}
