import type { Transaction } from '@probectl/ha-core';
import { tables, type NameRange } from '../schema/tables.ts';
import { hashToken } from './token-format.ts';

export interface AgentIdentity {
  readonly id: string;
  readonly tenantId: string;
  readonly name: string;
  readonly location: string;
}

export interface StoredAgent extends AgentIdentity {
  readonly createdAt: Date;
}

const IDENTITY = ['id', 'tenant_id as tenantId', 'name', 'location'] as const;
const COLUMNS = [...IDENTITY, 'created_at as createdAt'] as const;

export function findAgentByToken(
  tx: Transaction,
  token: string,
): Promise<AgentIdentity | undefined> {
  return tables(tx)
    .selectFrom('agents')
    .select(IDENTITY)
    .where('token_hash', '=', hashToken(token))
    .executeTakeFirst();
}

/** Undefined if the name is taken. */
export function createAgent(
  tx: Transaction,
  tenantId: string,
  { name, location, token }: { name: string; location: string; token: string },
): Promise<StoredAgent | undefined> {
  return tables(tx)
    .insertInto('agents')
    .values({ tenant_id: tenantId, name, location, token_hash: hashToken(token) })
    .onConflict((conflict) => conflict.columns(['tenant_id', 'name']).doNothing())
    .returning(COLUMNS)
    .executeTakeFirst();
}

export function listAgents(
  tx: Transaction,
  tenantId: string,
  range: NameRange,
): Promise<StoredAgent[]> {
  return tables(tx)
    .selectFrom('agents')
    .select(COLUMNS)
    .where('tenant_id', '=', tenantId)
    .where('name', '>', range.after ?? '')
    .orderBy('name')
    .limit(range.limit)
    .execute();
}

/** Each agent's location, by the agent's id. */
export async function readAgentLocations(
  tx: Transaction,
  tenantId: string,
): Promise<Map<string, string>> {
  const agents = await tables(tx)
    .selectFrom('agents')
    .select(['id', 'location'])
    .where('tenant_id', '=', tenantId)
    .execute();
  return new Map(agents.map(({ id, location }) => [id, location]));
}

export function deleteAgent(
  tx: Transaction,
  tenantId: string,
  name: string,
): Promise<StoredAgent | undefined> {
  return tables(tx)
    .deleteFrom('agents')
    .where('tenant_id', '=', tenantId)
    .where('name', '=', name)
    .returning(COLUMNS)
    .executeTakeFirst();
}
