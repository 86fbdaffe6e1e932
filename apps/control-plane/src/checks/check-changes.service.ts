import { Injectable } from '@nestjs/common';
import { checkReadOnlyShape, checkSchema, type Check, type CheckView } from '@probectl/contracts';
import type { Transaction } from '@probectl/ha-core';
import {
  countChecks,
  deleteChecks,
  findCheck,
  insertCheck,
  isCheckNameTaken,
  listChannelNames,
  nextVersion,
  updateCheck,
  type StoredCheck,
} from '@probectl/metadata';
import { parseRequest } from '@probectl/service';
import { unknownChannels } from '../apply/plan-apply.ts';
import { refusalProblem } from '../apply/refusal-problem.ts';
import { deedOn } from '../audit/audit-event.ts';
import { changedFields } from '../credentials/changed-fields.ts';
import { bareTarget } from '../credentials/hide.ts';
import type { Call } from '../requests/call.ts';
import { nameTaken, notFound, tooMany } from '../requests/refusals.ts';
import { Transactions, type Committed, type Mutation } from '../requests/transactions.ts';
import { Settings } from '../settings.ts';
import { unobservedView } from './check-view.ts';

/** Single changes run side by side, but never during an apply, which takes this exclusively. */
const BESIDE_OTHERS = { lock: { on: 'checks', mode: 'shared' } } as const;

@Injectable()
export class CheckChanges {
  constructor(
    private readonly transactions: Transactions,
    private readonly settings: Settings,
  ) {}

  create(call: Call, spec: Check): Promise<Committed<CheckView>> {
    return this.transactions.mutate(call, BESIDE_OTHERS, async (tx, { tenantId }) => {
      await requireChannels(tx, tenantId, spec);
      const created = await this.insert(tx, tenantId, spec);
      if (!created) throw nameTaken('check', spec.name);
      return created;
    });
  }

  put(call: Call, name: string, body: unknown): Promise<Committed<CheckView>> {
    const spec = parseRequest(checkSchema, writableFields(body, name));
    return this.transactions.mutate(call, BESIDE_OTHERS, async (tx, { tenantId }) => {
      await requireChannels(tx, tenantId, spec);
      // Goes round again only if someone else created the check between the two statements.
      for (;;) {
        const current = await findCheck(tx, tenantId, name, { forUpdate: true });
        if (current) return replace(tx, tenantId, current, spec);
        if (spec.name !== name) throw notFound('check', name);
        const created = await this.insert(tx, tenantId, spec);
        if (created) return created;
      }
    });
  }

  delete(call: Call, name: string): Promise<Committed> {
    return this.transactions.mutate(call, BESIDE_OTHERS, async (tx, { tenantId }) => {
      const [check] = await deleteChecks(tx, tenantId, [name]);
      if (!check) throw notFound('check', name);
      return { status: 204, body: undefined, deeds: [deedOn('check', 'delete', check)] };
    });
  }

  /** Undefined if the name is taken. */
  private async insert(
    tx: Transaction,
    tenantId: string,
    spec: Check,
  ): Promise<Mutation<CheckView> | undefined> {
    const { maxChecks } = this.settings;
    const check = await insertCheck(tx, tenantId, nextVersion(spec), maxChecks);
    if (check) {
      const deed = deedOn('check', 'create', check, { target: bareTarget(spec.target) });
      return { status: 201, body: unobservedView(check), deeds: [deed] };
    }
    if ((await countChecks(tx, tenantId)) >= maxChecks) throw tooMany('check', maxChecks);
    return undefined;
  }
}

async function replace(
  tx: Transaction,
  tenantId: string,
  current: StoredCheck,
  spec: Check,
): Promise<Mutation<CheckView>> {
  const next = nextVersion(spec, current);
  const check =
    next === current
      ? current
      : await updateCheck(tx, tenantId, next).catch((error: unknown) => {
          throw isCheckNameTaken(error) ? nameTaken('check', spec.name) : error;
        });
  if (!check) throw notFound('check', current.name);
  const deed = deedOn('check', 'update', check, { fields: changedFields(current.spec, spec) });
  return { status: 200, body: unobservedView(check), deeds: [deed] };
}

async function requireChannels(tx: Transaction, tenantId: string, spec: Check): Promise<void> {
  if (!spec.alert?.channels?.length) return;
  const problems = unknownChannels([spec], new Set(await listChannelNames(tx, tenantId)));
  if (problems.length > 0) throw refusalProblem({ kind: 'unknown_channel', problems });
}

/** Lets what a GET returned be put back. */
function writableFields(body: unknown, name: string): unknown {
  if (!body || typeof body !== 'object' || Array.isArray(body)) return body;
  const given = Object.entries(body).filter(([key]) => !Object.hasOwn(checkReadOnlyShape, key));
  return { name, ...Object.fromEntries(given) };
}
