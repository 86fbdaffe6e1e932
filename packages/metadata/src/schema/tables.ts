import type {
  AuditEvent,
  Channel,
  Check,
  IncidentRecord,
  MaintenanceWindow,
  Match,
  MemberRole,
  QuotaChoices,
  Role,
} from '@probectl/contracts';
import type { QueryOptions, Transaction } from '@probectl/ha-core';
import { kyselyOn } from '@probectl/ha-core/kysely';
import type { Generated, JSONColumnType, Kysely } from 'kysely';

interface OfTenant {
  tenant_id: string;
}

interface Named extends OfTenant {
  id: Generated<string>;
  name: string;
  created_at: Generated<Date>;
}

export interface Tables {
  schema_migrations: { version: number; name: string; applied_at: Generated<Date> };
  tenants: {
    id: Generated<string>;
    name: string;
    created_at: Generated<Date>;
    quotas: JSONColumnType<QuotaChoices, string | undefined>;
    deleted_at: Date | null;
  };
  tenant_directory: { id: string; name_hash: Buffer | null; shard: string; silo: boolean };
  tenant_counters: OfTenant & {
    stripe: number;
    config_changes: string;
    checks: string;
    alert_changes: string;
  };
  tokens: Named & { role: Role; hash: Buffer };
  seeded_tokens: OfTenant & { hash: Buffer };
  agents: Named & { location: string; token_hash: Buffer };
  checks: Named & {
    spec: JSONColumnType<Check>;
    owner: string | null;
    interval_ms: number;
    locations: string[] | null;
    channels: string[] | null;
    revision: number;
    probe_revision: number;
    updated_at: Generated<Date>;
  };
  channels: Named & { spec: JSONColumnType<Channel> };
  maintenance_windows: Named & { spec: JSONColumnType<MaintenanceWindow> };
  silences: OfTenant & {
    id: Generated<string>;
    match: JSONColumnType<Match>;
    comment: string;
    starts_at: Date;
    ends_at: Date;
    created_at: Generated<Date>;
    created_by: string;
    ended_by: string | null;
  };
  members: Omit<Named, 'name'> & { email: string | null; subject: string | null; role: MemberRole };
  status_pages: OfTenant & {
    published: boolean;
    title: string;
    description: string | null;
    entries: JSONColumnType<{ check_id: string; display_name: string; group?: string }[]>;
  };
  incidents: OfTenant & {
    id: string;
    kind: IncidentRecord['kind'];
    about: string;
    ordinal: number;
    opened_at: Date;
    resolved_at: Date | null;
    acknowledged: boolean;
    record: JSONColumnType<IncidentRecord>;
  };
  audit_events: OfTenant & {
    id: string;
    sequence: Generated<string>;
    at: Date;
    action: string;
    actor: JSONColumnType<AuditEvent['actor']>;
    target: NonNullable<AuditEvent['target']> | null;
    details: NonNullable<AuditEvent['details']> | null;
    region: string;
    deferred_at: Date | null;
    deferred_reason: string | null;
  };
  idempotency_keys: OfTenant & {
    token_id: string;
    key: string;
    fingerprint: Buffer;
    reply: Buffer | null;
    expires_at: Date;
  };
}

/** A keyset page of rows ordered by name. */
export interface NameRange {
  readonly after?: string | undefined;
  readonly limit: number;
}

/**
 * For statements that nearly every mutation sends: planning them was half of the server's work. Not
 * for one that searches a table which grows fast, as a plan made while that was small would scan it.
 */
export const PREPARED: QueryOptions = { prepare: true };

export function tables(tx: Transaction, options?: QueryOptions): Kysely<Tables> {
  return kyselyOn<Tables>({ ...tx, query: (text, values) => tx.query(text, values, options) });
}
