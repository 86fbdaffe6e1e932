import {
  stepRequestSchema,
  stepResultSchema,
  type StepName,
  type StepRequest,
  type StepResult,
} from '@probectl/contracts/core';
import { connectToAdmin } from '../client/connect.ts';
import { checked } from '../command/checked.ts';
import { CommandError, EXIT, usageError } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { oneLine, paint, type Line } from '../terminal/text.ts';
import { databaseUrlOf, type DatabaseOptions } from './database-url.ts';
import { asksFirst, confirm, operatorName } from '../command/operator.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

const STEP_TIMEOUT_MS = 330_000;

const QUESTIONS: Partial<Record<StepName, string>> = {
  fence: 'Raise the epoch, and close the shard to writes until it is published?',
  promote: 'Advance every sequence?',
  publish: 'Open the shard to writes?',
};

export interface StepOptions extends ScopeOptions, DatabaseOptions {
  readonly reason?: string;
  readonly region?: string;
  readonly yes?: boolean;
}

export async function runSingleStep(step: StepName, options: StepOptions): Promise<void> {
  const { reason, region } = options;
  const request = checked('', stepRequestSchema, {
    step,
    ...oneShardOf(readScope(options)),
    reason,
    region,
    requested_by: operatorName(),
  });
  const url = await databaseUrlOf(options);
  if (url && step !== 'verify' && request.expect_epoch === undefined) {
    throw usageError(
      'With a database URL nothing else says which node is right, so give --expect-epoch. `probectl cluster status` shows it.',
    );
  }
  if (QUESTIONS[step] && asksFirst(options)) await confirm(QUESTIONS[step]);

  const result = url ? await runDirectly(url, request) : await runThroughAdmin(request);
  const ok = !result.refused && (result.findings ?? []).every((finding) => finding.ok);
  if (ok) return report({ ok, ...result }, () => linesOf(step, result));
  note(...findingLines(result));
  throw new CommandError(
    EXIT.failed,
    result.findings ? 'verify_failed' : 'step_refused',
    oneLine(result.refused ?? 'It does not verify.'),
    { findings: result.findings },
  );
}

async function runThroughAdmin(body: StepRequest): Promise<StepResult> {
  const admin = await connectToAdmin();
  // Asked again of another admin, `fence` would raise the epoch twice, which is harmless.
  return admin.request('POST', '/v1/cluster/steps', stepResultSchema, {
    body,
    timeoutMs: STEP_TIMEOUT_MS,
    readOnly: body.step === 'verify',
  });
}

async function runDirectly(url: string, request: StepRequest): Promise<StepResult> {
  const [{ withPromotedPrimary }, { runStep }] = await Promise.all([
    import('@probectl/ha-core/recovery'),
    import('@probectl/metadata'),
  ]);
  return withPromotedPrimary(url, AbortSignal.timeout(STEP_TIMEOUT_MS), (client) =>
    runStep(client, request),
  ).catch((error: Error & { code?: string }) => {
    if (error.code === 'database_unavailable')
      throw new CommandError(EXIT.unknown, error.code, oneLine(error.message));
    throw new CommandError(EXIT.failed, 'step_failed', oneLine(error.message));
  });
}

function findingLines({ findings = [] }: StepResult): Line[] {
  const rows = findings.map(({ check, ok, detail }) => [
    check,
    ok ? paint('green', 'ok') : paint('red', 'FAILED'),
    detail,
  ]);
  return rows.length > 0 ? [table(['CHECK', 'RESULT', 'DETAIL'], rows)] : [];
}

function linesOf(step: StepName, result: StepResult): Line[] {
  const { epoch, sequences = [] } = result;
  switch (step) {
    case 'fence':
      return [`The epoch is ${epoch}, and the shard is closed. Next: promote, verify, publish.`];
    case 'promote':
      return [
        table(
          ['SEQUENCE', 'FROM', 'TO'],
          sequences.map(({ name, from, to }) => [name, from, to]),
        ),
      ];
    case 'verify':
      return findingLines(result);
    case 'publish':
      return [...findingLines(result), `The shard is open to writes, at epoch ${epoch}.`];
  }
}
