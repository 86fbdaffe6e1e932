import {
  failoverReplySchema,
  isOver,
  jointFailoverReplySchema,
  slugSchema,
  type FailoverReply,
  type JointFailoverReply,
  type Loss,
} from '@probectl/contracts/core';
import { z } from 'zod';
import { connectToAdmin } from '../client/connect.ts';
import { Refusal } from '../client/refusal.ts';
import { checked } from '../command/checked.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine, paint, type Line } from '../terminal/text.ts';
import { asksFirst, confirm, operatorName } from '../command/operator.ts';
import { outcomeLine, stepLine } from './operation-lines.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

/** Survivors may have a backlog to replay, and verifying reads every table. */
const FAILOVER_TIMEOUT_MS = 900_000;
const WHAT_NEXT = 'When what was lost is back, `probectl cluster rejoin` makes it a replica.';

export interface FailoverOptions extends ScopeOptions {
  readonly to: string;
  readonly dryRun?: boolean;
  readonly attestIsolated?: boolean;
  readonly acceptDataLoss?: boolean;
  readonly except?: readonly string[];
  readonly yes?: boolean;
}

const replySchema = z.union([failoverReplySchema, jointFailoverReplySchema]);
type Reply = z.output<typeof replySchema>;

export async function failover(options: FailoverOptions): Promise<void> {
  const body = {
    ...shardsOf(options),
    to: options.to,
    attest_isolated: options.attestIsolated,
    accept_data_loss: options.acceptDataLoss,
    requested_by: operatorName(),
  };
  let admin = await connectToAdmin();
  let leave_unseen: true | undefined;
  const send = (dry_run: boolean): Promise<Reply> =>
    admin.request('POST', '/v1/cluster/failover', replySchema, {
      body: { ...body, leave_unseen, dry_run },
      readOnly: dry_run,
      timeoutMs: dry_run ? undefined : FAILOVER_TIMEOUT_MS,
    });

  const assessment = await send(true).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === 'shard_elsewhere') || body.shard) throw error;
    // No admin that answers sees every silo at the target. That must not hold up the other shards.
    [admin, leave_unseen] = [admin.afresh(), true];
    return send(true);
  });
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
  if ('shards' in reply) return concludeJoint(reply);
  const { operation } = reply;
  if (!operation) throw new Error('Admin ran no failover.');
  note(...operation.steps.map(stepLine));
  if (!isOver(operation)) {
    const message = `${oneLine(operation.error ?? '')}.\nIt is not finished. Mend that, then run the same command again to resume.`;
    throw new CommandError(EXIT.failed, 'failover_halted', message, { operation });
  }
  report(operation, () => [outcomeLine(operation)]);
  note(...operation.warnings.map((warning) => `warning: ${oneLine(warning)}`), WHAT_NEXT);
}

/** What is not asked for is not sent, so that an admin of the release before understands. */
function shardsOf(options: FailoverOptions): { shard?: string } & Record<string, unknown> {
  const scope = readScope(options);
  const except = checked(
    '--except',
    z.array(slugSchema).optional(),
    options.except?.map((name) => name.trim()),
  );
  if (scope.shard) return { ...oneShardOf(scope), except };
  const named = [...scope.epochs].filter(([name]) => name !== undefined);
  return {
    expect_epoch: scope.epochs.get(undefined),
    expect_epochs: named.length > 0 ? Object.fromEntries(named) : undefined,
    except,
  };
}

function concludeJoint({ shards, left }: JointFailoverReply): void {
  const operations = shards.flatMap(({ operation }) => operation ?? []);
  for (const { shard, steps } of operations)
    note(paint('bold', `Shard ${shard}`), ...steps.map(stepLine));
  if (!operations.every(isOver)) {
    const lines = operations.map(({ shard, error = 'open' }) => oneLine(`  ${shard}: ${error}`));
    const next =
      'Mend that, or leave the shard out with --except; then run the command again to resume.';
    const message = ['The failover is not finished.', ...lines, next].join('\n');
    throw new CommandError(EXIT.failed, 'failover_halted', message, { operations, left });
  }
  report({ operations, left }, () => [...operations.map(outcomeLine), ...leftLines(left)]);
  const warnings = operations.flatMap(({ shard, warnings: own }) =>
    own.map((warning) => oneLine(`warning: ${shard}: ${warning}`)),
  );
  note(...warnings, WHAT_NEXT);
}

function leftLines(left: JointFailoverReply['left']): Line[] {
  return left.map(({ shard, reason, detail }) =>
    paint(
      reason === 'healthy' ? 'dim' : 'yellow',
      oneLine(`Shard ${shard} is left as it is: ${detail}.`),
    ),
  );
}

export function requireGo(reply: Reply, code = 'failover_refused'): void {
  const ofShards = ('shards' in reply ? reply.shards : []).flatMap(({ shard, refusals }) =>
    refusals.map(({ problem, fix }) => ({ problem: `${shard}: ${problem}`, fix })),
  );
  const all = [...reply.refusals, ...ofShards];
  if (all.length === 0) return;
  const lines = all.map(({ problem, fix }) => oneLine(`  - ${problem}. ${fix}`));
  throw new CommandError(
    EXIT.failed,
    code,
    ['Refused, and nothing was changed.', ...lines].join('\n'),
    reply,
  );
}

export function assessmentLines(reply: Reply): Line[] {
  if (!('shards' in reply)) return shardLines(reply);
  const together = reply.shards.length > 1 ? ['None opens to writes until all have verified.'] : [];
  return [...reply.shards.flatMap(shardLines), ...leftLines(reply.left), ...together];
}

function shardLines({ shard, nodes, loss, actions }: FailoverReply): Line[] {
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
