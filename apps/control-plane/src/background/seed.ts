import { randomBytes, randomUUID } from 'node:crypto';
import type { Transaction } from '@probectl/ha-core';
import {
  appendAuditEvents,
  createTenant,
  createToken,
  DEFAULT_TENANT,
  findTenant,
  markSeeded,
  wasSeeded,
} from '@probectl/metadata';
import { deedOn, type Deed } from '../audit/audit-event.ts';

const SYSTEM = { type: 'system', id: 'control-plane', name: 'control-plane' } as const;

export interface Seeds {
  readonly bootstrapToken: string | undefined;
  readonly region: string;
}

export async function isSeeded(tx: Transaction, { bootstrapToken }: Seeds): Promise<boolean> {
  if (!(await findTenant(tx, DEFAULT_TENANT))) return false;
  return bootstrapToken === undefined || wasSeeded(tx, bootstrapToken);
}

/** Runs after `migrate` in its transaction, whose lock keeps other replicas out. */
export async function seed(tx: Transaction, { bootstrapToken, region }: Seeds): Promise<void> {
  const existing = await findTenant(tx, DEFAULT_TENANT);
  const tenant = existing ?? (await createTenant(tx, DEFAULT_TENANT));
  const deeds = existing ? [] : [deedOn('tenant', 'create', tenant)];
  if (bootstrapToken !== undefined && !(await wasSeeded(tx, bootstrapToken))) {
    deeds.push(await seedToken(tx, tenant.id, bootstrapToken));
  }
  await appendAuditEvents(
    tx,
    deeds.map((deed) => ({
      ...deed,
      id: randomUUID(),
      tenant_id: tenant.id,
      actor: SYSTEM,
      region,
    })),
  );
}

async function seedToken(tx: Transaction, tenantId: string, token: string): Promise<Deed> {
  await markSeeded(tx, tenantId, token);
  for (let name = 'bootstrap'; ; name = `bootstrap-${randomBytes(4).toString('hex')}`) {
    const stored = await createToken(tx, tenantId, { name, role: 'admin', token });
    if (stored) return deedOn('token', 'create', stored, { role: stored.role });
  }
}
