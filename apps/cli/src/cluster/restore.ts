import { randomUUID } from 'node:crypto';
import {
  isOver,
  restoreReplySchema,
  restoreTimeSchema,
  type RestoreReply,
} from '@probectl/contracts/core';
import { connectToAdmin } from '../client/connect.ts';
import { checked } from '../command/checked.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { assessmentLines, requireGo, type FailoverOptions } from './failover.ts';
import { outcomeLine, stepLine } from './operation-lines.ts';
import { asksFirst, confirm, operatorName } from '../command/operator.ts';
import { oneShardOf, readScope } from './scope.ts';

const TIMEOUT_MS = 900_000;

export interface RestoreOptions extends Partial<FailoverOptions> {
  readonly time: string;
}

export async function restore(options: RestoreOptions): Promise<void> {
  const body = {
    ...oneShardOf(readScope(options)),
    id: randomUUID(),
    time: checked('--time', restoreTimeSchema, options.time.trim().toUpperCase()),
    to: options.to,
    attest_isolated: options.attestIsolated,
    accept_data_loss: options.acceptDataLoss,
    requested_by: operatorName(),
  };
  const admin = await connectToAdmin();
  const send = (dry_run: boolean): Promise<RestoreReply> =>
    admin.request('POST', '/v1/cluster/restore', restoreReplySchema, {
      body: { ...body, dry_run },
      readOnly: dry_run,
      timeoutMs: TIMEOUT_MS,
    });

  const assessment = await send(true);
  if (options.dryRun) report({ dry_run: true, ...assessment }, () => assessmentLines(assessment));
  else note(...assessmentLines(assessment));
  requireGo(assessment, 'restore_refused');
  if (options.dryRun) return;
  if (asksFirst(options)) await confirm();

  note('Recovering. The shard carries on meanwhile.');
  let reply: RestoreReply;
  do reply = await send(false).catch(explainLostAnswer);
  while (reply.pending);
  requireGo(reply, 'restore_refused');
  const { operation } = reply;
  if (!operation) throw new Error('Admin ran no restore.');
  note(...operation.steps.map(stepLine));
  if (!isOver(operation)) {
    const message = `${oneLine(operation.error ?? '')}.\nThe shard is not open. Mend that, then run the same command again to resume.`;
    throw new CommandError(EXIT.failed, 'restore_halted', message, { operation });
  }
  report(operation, () => [outcomeLine(operation)]);
  note(
    ...(operation.saved_to
      ? [oneLine(`What ${operation.to} had is saved on its host, in ${operation.saved_to}`)]
      : []),
    ...operation.warnings.map((warning) => `warning: ${oneLine(warning)}`),
    'Now `probectl cluster rejoin` each region.',
  );
}

function explainLostAnswer(error: unknown): never {
  if (!(error instanceof CommandError) || error.exitCode !== EXIT.unknown) throw error;
  throw new CommandError(
    EXIT.unknown,
    'outcome_unknown',
    'The answer was lost. Unless `probectl cluster operations` shows the restore as switched, run the same command again.',
  );
}
