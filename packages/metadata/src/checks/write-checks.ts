import { intervalMsOf } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import { sql, type RawBuilder } from 'kysely';
import { PREPARED } from '../schema/tables.ts';
import { total } from '../tenants/counters.ts';
import { ofTenant } from '../tenants/scope.ts';
import { CHECK_COLUMNS, type CheckVersion, type StoredCheck } from './stored-check.ts';

const CHANGEABLE = [
  'name',
  'spec',
  'owner',
  'interval_ms',
  'locations',
  'channels',
  'revision',
  'probe_revision',
];
const changeable = sql.join(CHANGEABLE.map((column) => sql.ref(column)));
const proposed = sql.join(CHANGEABLE.map((column) => sql.ref(`excluded.${column}`)));
const returned = sql`id, name, spec, revision, probe_revision AS "probeRevision",
  created_at AS "createdAt", updated_at AS "updatedAt"`;

/** Any number of rows as one parameter. */
function rowsOf(checks: readonly CheckVersion[]): RawBuilder<unknown> {
  const rows = checks.map(({ id, spec, revision, probeRevision }) => ({
    id,
    name: spec.name,
    spec,
    owner: spec.owner,
    interval_ms: intervalMsOf(spec),
    locations: spec.locations,
    channels: spec.alert?.channels,
    revision,
    probe_revision: probeRevision,
  }));
  return sql`json_populate_recordset(NULL::checks, ${JSON.stringify(rows)})`;
}

/**
 * Undefined if the name is taken, or there may be no room under `maxChecks`. Unless `tx` is `alone`
 * in changing the tenant's checks, every other connection may be adding one that it cannot see.
 */
export async function insertCheck(
  tx: Transaction,
  tenantId: string,
  check: CheckVersion,
  maxChecks: number,
  { alone = true } = {},
): Promise<StoredCheck | undefined> {
  const adding = alone ? sql`1` : sql`current_setting('max_connections')::integer`;
  const { rows } = await sql<StoredCheck>`
    INSERT INTO checks (id, tenant_id, ${changeable})
    SELECT id, ${tenantId}, ${changeable} FROM ${rowsOf([check])}
    WHERE ${total('checks', tenantId)} + ${adding} <= ${maxChecks}
    ON CONFLICT (tenant_id, name) DO NOTHING
    RETURNING ${returned}
  `.execute(ofTenant(tx, tenantId, PREPARED));
  return rows[0];
}

/** Replaces the check that has this id, perhaps renaming it: see `isCheckNameTaken`. */
export async function updateCheck(
  tx: Transaction,
  tenantId: string,
  check: CheckVersion,
): Promise<StoredCheck | undefined> {
  const { rows } = await sql<StoredCheck>`
    UPDATE checks
    SET (${changeable}) = (SELECT ${changeable} FROM ${rowsOf([check])}),
        updated_at = statement_timestamp()
    WHERE tenant_id = ${tenantId} AND id = ${check.id}
    RETURNING ${returned}
  `.execute(ofTenant(tx, tenantId));
  return rows[0];
}

export function isCheckNameTaken(error: unknown): boolean {
  return (error as { constraint?: unknown } | null)?.constraint === 'check_name_unique';
}

/** Creates or replaces each, by name, in one statement. */
export async function upsertChecks(
  tx: Transaction,
  tenantId: string,
  checks: readonly CheckVersion[],
): Promise<void> {
  if (checks.length === 0) return;
  await sql`
    INSERT INTO checks (id, tenant_id, ${changeable})
    SELECT id, ${tenantId}, ${changeable} FROM ${rowsOf(checks)}
    ON CONFLICT (tenant_id, name) DO UPDATE
    SET (${changeable}) = (${proposed}), updated_at = statement_timestamp()
  `.execute(ofTenant(tx, tenantId));
}

/** Returns those that existed. */
export async function deleteChecks(
  tx: Transaction,
  tenantId: string,
  names: readonly string[],
): Promise<StoredCheck[]> {
  if (names.length === 0) return [];
  return ofTenant(tx, tenantId)
    .deleteFrom('checks')
    .where('tenant_id', '=', tenantId)
    .where('name', '=', sql<string>`ANY(${names})`)
    .returning(CHECK_COLUMNS)
    .execute();
}
