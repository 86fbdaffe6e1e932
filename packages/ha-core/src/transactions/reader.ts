import { PoolOverflowError } from '../connections/session-pool.ts';
import type { Session } from '../connections/session.ts';
import { isCancellation, isConflict, sqlState } from '../connections/sql-state.ts';
import { DatabaseUnavailableError } from '../errors.ts';
import { judge } from '../fence/verdict.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import type { ShardWatcher } from '../probing/shard-watcher.ts';
import { Deadline } from '../waiting/deadline.ts';
import { begin } from './begin.ts';
import { OpenTransaction, type Work } from './transaction.ts';

const MAX_ATTEMPTS = 6;
/** A node that has not begun the transaction by then is left for another, if there is one. */
const BEGIN_TIMEOUT_MS = 2_000;
/** How long the first reads wait to hear of a better node than the first to answer. */
const STARTING_PATIENCE_MS = 1_000;
const READ_ONLY_TRANSACTION = '25006';

export interface ReadOptions {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  /** `writer` (the default) lets callers see their own writes; `replica` stays in the region. */
  readonly prefer?: 'writer' | 'replica';
}

type ReadOutcome<T> =
  | { readonly kind: 'done'; readonly value: T }
  | { readonly kind: 'failed' | 'interrupted'; readonly error: unknown }
  | { readonly kind: 'outranked' };

/** Runs `work` on one read-only snapshot of the best node that answers. */
export async function read<T>(
  watcher: ShardWatcher,
  work: Work<T>,
  { signal, timeoutMs, prefer = 'writer' }: ReadOptions & { timeoutMs: number },
): Promise<T> {
  const { view } = watcher;
  const deadline = new Deadline(timeoutMs, signal);
  const best = (): DatabaseNode | undefined => view.readers[prefer][0];
  let cause: unknown;
  try {
    if (!view.settled) await awaitFirstAnswers(watcher, best, deadline.signal);
    if (prefer === 'writer' && watcher.isBehind) {
      await watcher.recheck(() => !watcher.isBehind, deadline.signal);
    }
    for (let attempt = 1; attempt <= MAX_ATTEMPTS && view.refusal !== 'stopped'; attempt++) {
      if (!best() || best()?.suspect) {
        await watcher.recheck(() => best()?.suspect === false, deadline.signal);
      }
      const node = best();
      if (!node || deadline.signal.aborted) break;

      const outcome = await readOn(watcher, node, work, {
        signal: deadline.signal,
        timeoutMs,
        best,
      });
      if (outcome.kind === 'done') return outcome.value;
      if (outcome.kind === 'failed') throw outcome.error;
      if (outcome.kind === 'outranked') continue;

      cause = outcome.error;
      if (signal?.aborted || cause instanceof PoolOverflowError || isCancellation(cause)) break;
      if (!isConflict(cause)) node.reads.recycle();
      watcher.suspect(node);
    }
    signal?.throwIfAborted();
    throw new DatabaseUnavailableError(view.shard, { cause });
  } finally {
    deadline.end();
  }
}

async function awaitFirstAnswers(
  watcher: ShardWatcher,
  best: () => DatabaseNode | undefined,
  signal: AbortSignal,
): Promise<void> {
  const patience = new Deadline(STARTING_PATIENCE_MS, signal);
  await watcher.settle(patience.signal, () => best()?.verdict.role === 'writer');
  patience.end();
  await watcher.settle(signal, () => best() !== undefined);
}

async function readOn<T>(
  watcher: ShardWatcher,
  node: DatabaseNode,
  work: Work<T>,
  call: { signal: AbortSignal; timeoutMs: number; best: () => DatabaseNode | undefined },
): Promise<ReadOutcome<T>> {
  const { view } = watcher;
  const whole = new Deadline(call.timeoutMs, call.signal, node.reachable);
  const hasAlternative = view.readers.writer.some((other) => other !== node && !other.suspect);
  const beginning = new Deadline(hasAlternative ? BEGIN_TIMEOUT_MS : call.timeoutMs, whole.signal);
  const stall = setTimeout(() => watcher.probe([node]), BEGIN_TIMEOUT_MS);
  let session: Session | undefined;
  let tx: OpenTransaction | undefined;
  try {
    const open = (session = await node.reads.acquire(beginning.signal));
    const seen = await open.during(beginning.signal, () =>
      begin(view, node, open, 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY', call.timeoutMs),
    );
    if (seen.kind !== 'state') return { kind: 'outranked' };
    const { role, refusal } = judge(seen, view);
    if (
      refusal === 'wrong_shard' ||
      ((role === 'stale' || refusal === 'switching') && call.best() !== node)
    ) {
      return { kind: 'outranked' };
    }
    const begun = (tx = new OpenTransaction(open, seen.state.term.epoch));
    return { kind: 'done', value: await open.during(whole.signal, () => begun.run(work)) };
  } catch (error) {
    // Here a read-only error is the work's own fault: it tried to write.
    const ownFault = tx && (!tx.interrupted || sqlState(tx.error) === READ_ONLY_TRANSACTION);
    if (ownFault) return { kind: 'failed', error };
    return { kind: 'interrupted', error: session?.failure ?? tx?.error ?? error };
  } finally {
    clearTimeout(stall);
    beginning.end();
    whole.end();
    if (session) node.reads.release(session);
  }
}
