import { failoverReplySchema, isOver, type FailoverReply, type Loss } from '@probectl/contracts';
import { connectToAdmin } from '../client/connect.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine, paint, type Line } from '../terminal/text.ts';
import { asksFirst, confirm, operatorName } from './operator.ts';
import { outcomeLine, stepLine } from './operation-lines.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

/** Survivors may have a backlog to replay, and verifying reads every table. */
const FAILOVER_TIMEOUT_MS = 900_000;

export interface FailoverOptions extends ScopeOptions {
  readonly to: string;
  readonly dryRun?: boolean;
  readonly attestIsolated?: boolean;
  readonly acceptDataLoss?: boolean;
  readonly yes?: boolean;
}

export async function failover(options: FailoverOptions): Promise<void> {
  const body = {
    ...oneShardOf(readScope(options)),
    to: options.to,
    attest_isolated: options.attestIsolated,
    accept_data_loss: options.acceptDataLoss,
    requested_by: operatorName(),
  };
  const admin = await connectToAdmin();
  const send = (dry_run: boolean): Promise<FailoverReply> =>
    admin.request('POST', '/v1/cluster/failover', failoverReplySchema, {
      body: { ...body, dry_run },
      readOnly: dry_run,
      timeoutMs: dry_run ? undefined : FAILOVER_TIMEOUT_MS,
    });

  const assessment = await send(true);
  if (options.dryRun) report({ dry_run: true, ...assessment }, () => assessmentLines(assessment));
  else note(...assessmentLines(assessment));
  requireGo(assessment);
  if (options.dryRun) return;
  if (asksFirst(options)) await confirm();

  const reply = await send(false).catch((error: unknown) => {
    if (!(error instanceof CommandError) || error.exitCode !== EXIT.unknown) throw error;
    throw new CommandError(
      EXIT.unknown,
      'outcome_unknown',
      'The answer was lost. Run the same command again: it resumes, or says that the primary is healthy.',
    );
  });
  requireGo(reply);
  const { operation } = reply;
  if (!operation) throw new Error('Admin ran no failover.');
  note(...operation.steps.map(stepLine));
  if (!isOver(operation)) {
    const message = `${oneLine(operation.error ?? '')}.\nIt is not finished. Mend that, then run the same command again to resume.`;
    throw new CommandError(EXIT.failed, 'failover_halted', message, { operation });
  }
  report(operation, () => [outcomeLine(operation)]);
  note(
    ...operation.warnings.map((warning) => `warning: ${oneLine(warning)}`),
    'When what was lost is back, `probectl cluster rejoin` makes it a replica.',
  );
}

export function requireGo(reply: FailoverReply, code = 'failover_refused'): void {
  if (reply.refusals.length === 0) return;
  const lines = reply.refusals.map(({ problem, fix }) => oneLine(`  - ${problem}. ${fix}`));
  throw new CommandError(
    EXIT.failed,
    code,
    ['Refused, and nothing was changed.', ...lines].join('\n'),
    reply,
  );
}

export function assessmentLines({ shard, nodes, loss, actions }: FailoverReply): Line[] {
  const width = Math.max(...nodes.map(({ name }) => name.length));
  return [
    paint('bold', `Shard ${shard}`),
    ...nodes.map(({ name, seen }) => oneLine(`  ${name.padEnd(width)}  ${seen}`)),
    ...(loss
      ? [
          '',
          [
            paint('bold', 'Would be lost: '),
            paint(loss.kind === 'none' ? 'green' : 'red', amountOf(loss)),
            oneLine(` (${loss.why})`),
          ],
          '',
        ]
      : []),
    ...actions.map((action, index) => oneLine(`  ${index + 1}. ${action}`)),
    '',
  ];
}

function amountOf({ kind, seconds, bytes }: Loss): string {
  if (kind !== 'estimate') return kind;
  const size =
    bytes === undefined ? 'an unknown amount' : `about ${bytes.toLocaleString('en-US')} bytes`;
  return `writes of the last ${seconds} s at most, ${size} of WAL`;
}
