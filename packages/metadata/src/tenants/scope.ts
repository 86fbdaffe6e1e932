/**
 * Which tenant's rows a transaction can reach. The policies read the setting `probectl.tenant`,
 * which is only ever set for one transaction, so a pooled session carries nothing over.
 *
 * A request is pinned to its caller's tenant by the statement that authenticates it. Other work
 * takes the scope that each of its queries names.
 */
import type { QueryOptions, Transaction } from '@probectl/ha-core';
import { sql, type Kysely, type RawBuilder } from 'kysely';
import { tables, type Tables } from '../schema/tables.ts';

export const ALL_TENANTS = '*';
const NO_TENANT = '00000000-0000-0000-0000-000000000000';
const PINNED = Symbol('pinned');

const scopes = new WeakMap<Transaction, string | typeof PINNED>();

/** For queries on one tenant's rows. A pinned transaction stays with its own, whichever is named. */
export function ofTenant(
  tx: Transaction,
  tenantId: string,
  options?: QueryOptions,
): Kysely<Tables> {
  return tables({
    ...tx,
    async query(text, values) {
      if (moveScope(tx, tenantId)) {
        await tx.query(`SELECT set_config('probectl.tenant', $1, true)`, [tenantId]);
      }
      return tx.query(text, values, options);
    },
  });
}

/** For housekeeping and the operator's commands. A request has no way to it. */
export function acrossTenants(tx: Transaction): Kysely<Tables> {
  if (scopes.get(tx) === PINNED) throw new TypeError("A request cannot leave its caller's tenant");
  return ofTenant(tx, ALL_TENANTS);
}

/**
 * Sets the scope and runs `select` in one statement, to save a round trip. The result must be run
 * next, through `tables(tx)`.
 */
export function inScope<Row>(
  tx: Transaction,
  scope: string,
  select: RawBuilder<Row>,
): RawBuilder<Row> {
  return moveScope(tx, scope) ? sql`SELECT found.* FROM ${afterSetting(scope, select)}` : select;
}

/** Finds one row before its tenant is known, such as a token's, and pins `tx` to that tenant. */
export async function enterTenantOf<Row extends { readonly tenantId: string }>(
  tx: Transaction,
  select: RawBuilder<unknown>,
): Promise<Row | undefined> {
  const { rows } = await sql<Row & { scope: string }>`${entering(tx, select)}`.execute(tables(tx));
  if (!rows[0]?.tenantId) return undefined;
  const { scope: _, ...row } = rows[0];
  return row as unknown as Row;
}

/**
 * `enterTenantOf` as the first, MATERIALIZED part of a larger statement. `select` must have a column
 * "tenantId". There is always one row: if it found none, that column is null and no tenant is in scope.
 */
export function entering(tx: Transaction, select: RawBuilder<unknown>): RawBuilder<unknown> {
  if (scopes.get(tx) === PINNED) throw new TypeError('A transaction has only one caller');
  scopes.set(tx, PINNED);
  return sql`
    SELECT found.*,
      set_config('probectl.tenant', coalesce(found."tenantId"::text, ${sql.lit(NO_TENANT)}), true) AS scope
    FROM (SELECT) one LEFT JOIN (
      SELECT found.* FROM ${afterSetting(ALL_TENANTS, select)} LIMIT 1
    ) found ON true`;
}

/** Whether the session's role is one of those that PostgreSQL exempts from every policy. */
export async function bypassesPolicies(tx: Transaction): Promise<boolean> {
  const { rows } = await tx.query(
    'SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolbypassrls)',
  );
  return rows.length > 0;
}

/** Notes the new scope, and says whether the database must be told of it. */
function moveScope(tx: Transaction, scope: string): boolean {
  const present = scopes.get(tx);
  if (present === PINNED || present === scope) return false;
  scopes.set(tx, scope);
  return true;
}

/** A lateral reference that OFFSET keeps from being flattened: no plan can read before the setting. */
function afterSetting(scope: string, select: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`
    (SELECT set_config('probectl.tenant', ${scope}, true) AS scope OFFSET 0) setting,
    LATERAL (SELECT * FROM (${select}) wanted WHERE setting.scope IS NOT NULL OFFSET 0) found`;
}
