import type { AuditEvent } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import { sql } from 'kysely';
import { keepReply, type KeptReply } from '../idempotency/keys.ts';
import { PREPARED, tables } from '../schema/tables.ts';
import { ALL_TENANTS, inScope, ofTenant } from '../tenants/scope.ts';

/** Without `at`, an event takes the database's time, which orders changes made through any region. */
export interface NewAuditEvent extends Omit<AuditEvent, 'at'> {
  readonly tenant_id: string;
  readonly at?: string;
}

export interface AuditPosition {
  readonly at: string;
  readonly sequence: string;
}

export interface AuditMatch {
  readonly fromMs?: number | undefined;
  /** Not itself included. */
  readonly toMs?: number | undefined;
  /** With the actions under it. */
  readonly action?: string | undefined;
  /** These two are a name or an id. */
  readonly actor?: string | undefined;
  readonly target?: string | undefined;
}

export interface AuditRange {
  readonly match?: AuditMatch;
  readonly order: 'asc' | 'desc';
  /** Where the page before ended. */
  readonly past?: AuditPosition | undefined;
  /** The newest event to include. */
  readonly through?: AuditPosition | undefined;
  readonly limit: number;
}

/** Ignores ids that the log already has. A mutation's reply rides along, to save a round trip. */
export async function appendAuditEvents(
  tx: Transaction,
  events: readonly NewAuditEvent[],
  kept?: KeptReply,
): Promise<void> {
  const tenantId = events[0]?.tenant_id ?? kept?.tenantId;
  if (tenantId === undefined) return;
  const scope = events.every((event) => event.tenant_id === tenantId) ? tenantId : ALL_TENANTS;
  const rows = sql`SELECT * FROM json_populate_recordset(NULL::audit_events, ${JSON.stringify(events)})`;
  await sql`
    ${kept ? sql`WITH kept AS (${keepReply(kept)})` : sql``}
    INSERT INTO audit_events
      (id, tenant_id, at, action, actor, target, details, region, deferred_at, deferred_reason)
    SELECT id, tenant_id, coalesce(at, date_trunc('milliseconds', statement_timestamp())),
           action, actor, target, details, region, deferred_at, deferred_reason
    FROM (${inScope(tx, scope, rows)}) events
    ON CONFLICT (id) DO NOTHING
  `.execute(tables(tx, kept ? undefined : PREPARED));
}

export async function listAuditEvents(
  tx: Transaction,
  tenantId: string,
  { match = {}, order, past, through, limit }: AuditRange,
): Promise<{ event: AuditEvent; position: AuditPosition }[]> {
  const bounds = [
    [order === 'asc' ? '>' : '<', past],
    ['<=', through],
  ] as const;
  let query = ofTenant(tx, tenantId)
    .selectFrom('audit_events')
    .selectAll()
    .where('tenant_id', '=', tenantId);
  for (const [operator, bound] of bounds) {
    if (!bound) continue;
    const position = sql`(${bound.at}::timestamptz, ${bound.sequence}::bigint)`;
    query = query.where(sql`(at, sequence)`, operator, position);
  }
  const { fromMs, toMs, action, actor, target } = match;
  if (fromMs !== undefined) query = query.where('at', '>=', new Date(fromMs));
  if (toMs !== undefined) query = query.where('at', '<', new Date(toMs));
  if (action) query = query.where(sql<boolean>`starts_with(action || '.', ${`${action}.`})`);
  if (actor) query = query.where(sql<boolean>`${actor} IN (actor ->> 'name', actor ->> 'id')`);
  if (target) query = query.where(sql<boolean>`${target} IN (target ->> 'name', target ->> 'id')`);
  const rows = await query.orderBy('at', order).orderBy('sequence', order).limit(limit).execute();
  return rows.map((row) => ({
    position: { at: row.at.toISOString(), sequence: row.sequence },
    event: {
      id: row.id,
      at: row.at.toISOString(),
      action: row.action,
      actor: row.actor,
      target: row.target ?? undefined,
      details: row.details ?? undefined,
      region: row.region,
      deferred_at: row.deferred_at?.toISOString(),
      deferred_reason: row.deferred_reason ?? undefined,
    },
  }));
}
