import { setTimeout as sleep } from 'node:timers/promises';
import {
  furtherOf,
  isOver,
  MAIN_SHARD,
  operationSchema,
  type Operation,
} from '@probectl/contracts/core';
import type { Client } from '../client/client.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine, type Line } from '../terminal/text.ts';
import { outcomeLine, stepLine } from './operation-lines.ts';

const POLL_MS = 250;
const REQUEST_TIMEOUT_MS = 5_000;
/** How long to watch a record that does not change, beyond what its steps may take. */
const PATIENCE_MS = { outcome: 30_000, restart: 120_000, settling: 30_000 };

/** Shows the steps as they end, then the outcome. It reports a failure only once that is final. */
export async function followOperation(client: Client, started: Operation): Promise<void> {
  const { id, kind, shard, from, to } = started;
  // First, so that whoever has seen the id and leaves is told that it goes on.
  const interrupted = new AbortController();
  process.once('SIGINT', () => interrupted.abort());
  note(oneLine(`${kind} ${id}: shard ${shard}, from ${from} to ${to}`));

  let operation = started;
  let admin = client;
  let changedAtMs = performance.now();
  const show = stepPrinter();
  for (
    show(operation);
    !operation.finished_at && performance.now() - changedAtMs < patienceMs(operation);
  ) {
    await sleep(POLL_MS, undefined, { signal: interrupted.signal }).catch(() => {});
    if (interrupted.signal.aborted) break;
    const latest = await admin
      .get(`/v1/cluster/operations/${id}`, operationSchema, {
        query: { shard },
        timeoutMs: REQUEST_TIMEOUT_MS,
      })
      .catch(() => undefined);
    if (!latest) admin = admin.afresh();
    const next = furtherOf(latest ?? operation, operation);
    if (JSON.stringify(next) !== JSON.stringify(operation)) changedAtMs = performance.now();
    show((operation = next));
  }
  conclude(operation);
}

/** Until it is finished, the promotion that superseded it may turn out to be its own. */
function isKnown(operation: Operation): boolean {
  return isOver(operation) && (operation.state !== 'superseded' || Boolean(operation.finished_at));
}

function patienceMs(operation: Operation): number {
  if (isOver(operation)) return PATIENCE_MS.settling;
  return (
    operation.timeout_ms +
    PATIENCE_MS.outcome +
    (operation.kind === 'restart' ? PATIENCE_MS.restart : 0)
  );
}

function stepPrinter(): (operation: Operation) => void {
  const shown = new Set<string>();
  const once = (key: string, line: Line): void => {
    if (!shown.has(key)) note(line);
    shown.add(key);
  };
  return ({ steps, progress }) => {
    for (const [index, step] of steps.entries()) {
      if (step.duration_ms !== undefined) once(String(index), stepLine(step));
    }
    if (progress) once(progress, `    ${oneLine(progress)}`);
  };
}

function conclude(operation: Operation): void {
  const { id, shard, state, from, error, finished_at } = operation;
  const resume = `\`probectl cluster operations ${id}${shard === MAIN_SHARD ? '' : ` --shard ${shard}`}\``;
  if (!isKnown(operation)) {
    const stage = state === 'superseded' ? 'in doubt' : state.replace('_', ' ');
    const message = `The ${operation.kind} is still ${stage}, and goes on without this command. Follow it with ${resume}.`;
    throw new CommandError(EXIT.unknown, 'outcome_unknown', message, { operation });
  }
  if (state !== 'switched') {
    const outcome =
      state === 'rolled_back'
        ? `Rolled back; ${from} is still the primary`
        : 'Another promotion came first';
    throw new CommandError(EXIT.failed, state, oneLine(`${outcome}: ${error}.`), { operation });
  }
  report(operation, () => [outcomeLine(operation)]);
  if (!finished_at)
    note(`warning: ${oneLine(from)} has not rejoined yet. Follow it with ${resume}.`);
}
