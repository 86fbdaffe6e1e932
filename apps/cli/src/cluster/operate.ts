import {
  duration,
  durationMs,
  operationReplySchema,
  type OperationKind,
} from '@probectl/contracts/core';
import { connectToAdmin } from '../client/connect.ts';
import { Refusal } from '../client/refusal.ts';
import { checked } from '../command/checked.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { followOperation } from './follow.ts';
import { planLines } from './operation-lines.ts';
import { asksFirst, confirm, operatorName } from '../command/operator.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

export interface OperateOptions extends ScopeOptions {
  readonly to?: string;
  readonly dryRun?: boolean;
  readonly timeout: string;
  readonly dropLogicalSlots?: boolean;
  readonly yes?: boolean;
}

export async function operate(kind: OperationKind, options: OperateOptions): Promise<void> {
  let body = {
    ...oneShardOf(readScope(options)),
    to: options.to,
    timeout_ms: durationMs(checked('--timeout', duration('100ms', '10m'), options.timeout)),
    drop_logical_slots: options.dropLogicalSlots,
    requested_by: operatorName(),
  };
  const admin = await connectToAdmin();
  const send = (dry_run: boolean): Promise<ReturnType<typeof operationReplySchema.parse>> =>
    admin
      .request('POST', `/v1/cluster/${kind}`, operationReplySchema, {
        body: { ...body, dry_run },
        readOnly: dry_run,
      })
      .catch(explain);

  const asks = asksFirst(options);
  if (options.dryRun || asks) {
    const reply = await send(true);
    if (reply.outcome !== 'planned') throw new Error('Admin answered a dry run with no plan.');
    const lines = planLines(kind, reply.shard, reply.plan);
    if (options.dryRun)
      return report({ dry_run: true, shard: reply.shard, ...reply.plan }, () => lines);
    note(...lines);
    await confirm();
    // What was agreed to is what is done, or nothing.
    body = { ...body, to: reply.plan.to, expect_epoch: reply.plan.from_epoch };
  }
  const reply = await send(false);
  if (reply.outcome !== 'started') throw new Error('Admin started no operation.');
  if (!asks) note(...reply.operation.warnings.map((warning) => `warning: ${oneLine(warning)}`));
  await followOperation(admin, reply.operation);
}

function explain(error: unknown): never {
  if (error instanceof Refusal && error.code === 'preflight_failed') {
    const lines = error.problem.errors.map(({ message }) => `  - ${oneLine(message)}`);
    throw new CommandError(
      EXIT.failed,
      error.code,
      [error.problem.detail, ...lines].join('\n'),
      error.details,
    );
  }
  if (error instanceof CommandError && error.code === 'write_outcome_unknown') {
    const message = 'The answer was lost, so it may have begun. See `probectl cluster operations`.';
    throw new CommandError(EXIT.unknown, 'outcome_unknown', message);
  }
  throw error;
}
