import type { Channel } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import { sql } from 'kysely';
import { tables, type NameRange } from '../schema/tables.ts';

export interface StoredChannel {
  readonly id: string;
  readonly name: string;
  readonly spec: Channel;
  readonly createdAt: Date;
}

/** All of them, unless given a range. */
export function listChannels(
  tx: Transaction,
  tenantId: string,
  range?: NameRange,
): Promise<StoredChannel[]> {
  return tables(tx)
    .selectFrom('channels')
    .select(['id', 'name', 'spec', 'created_at as createdAt'])
    .where('tenant_id', '=', tenantId)
    .where('name', '>', range?.after ?? '')
    .orderBy('name')
    .limit(range?.limit ?? null)
    .execute();
}

export async function listChannelNames(tx: Transaction, tenantId: string): Promise<string[]> {
  const rows = await tables(tx)
    .selectFrom('channels')
    .select('name')
    .where('tenant_id', '=', tenantId)
    .execute();
  return rows.map(({ name }) => name);
}

/** Creates or replaces each, by name. */
export async function upsertChannels(
  tx: Transaction,
  tenantId: string,
  channels: readonly { id: string; spec: Channel }[],
): Promise<void> {
  if (channels.length === 0) return;
  await sql`
    INSERT INTO channels (id, tenant_id, name, spec)
    SELECT id, ${tenantId}, spec ->> 'name', spec
    FROM json_populate_recordset(NULL::channels, ${JSON.stringify(channels)})
    ON CONFLICT (tenant_id, name) DO UPDATE SET spec = excluded.spec
  `.execute(tables(tx));
}

export async function deleteChannels(
  tx: Transaction,
  tenantId: string,
  names: readonly string[],
): Promise<void> {
  if (names.length === 0) return;
  await tables(tx)
    .deleteFrom('channels')
    .where('tenant_id', '=', tenantId)
    .where('name', '=', sql<string>`ANY(${names})`)
    .execute();
}
