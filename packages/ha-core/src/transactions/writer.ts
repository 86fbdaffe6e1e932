import { PoolOverflowError } from '../connections/session-pool.ts';
import type { Session } from '../connections/session.ts';
import { isCancellation, isConflict } from '../connections/sql-state.ts';
import { WriteOutcomeUnknownError, WriterUnavailableError, type Refusal } from '../errors.ts';
import type { Term } from '../fence/term.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import { Deadline, TimeoutError } from '../waiting/deadline.ts';
import { pause } from '../waiting/repeat.ts';
import {
  runFenced,
  type AttemptOutcome,
  type Fence,
  type Isolation,
} from './fenced-transaction.ts';
import type { Work } from './transaction.ts';

const MAX_ATTEMPTS = 8;
/** An attempt that takes this long has its node probed, in case that has vanished. */
const STALL_MS = 1_000;
/** Refusals that come from a lack of capacity or time, not from the fence. */
const NOT_THE_FENCE: readonly Refusal[] = ['overloaded', 'timeout', 'interrupted', 'stopped'];

export interface WriteOptions {
  /** Abandons the write, unless its commit has been sent. The call rejects with the reason. */
  readonly signal?: AbortSignal;
  /** For everything up to the commit, retries included. */
  readonly timeoutMs?: number;
  /** Default: read committed. Serialization failures and deadlocks are retried. */
  readonly isolation?: Isolation;
  /** Running `work` again after it has committed is harmless, so an unknown outcome is retried. */
  readonly idempotent?: boolean;
}

/** Takes a write to the primary, trying again only while that is known to be safe. */
export class Writer {
  /** Writes that the fence has refused. */
  fencedTotal = 0;
  readonly #fence: Fence;
  readonly #defaultTimeoutMs: number;

  constructor(fence: Fence, defaultTimeoutMs: number) {
    this.#fence = fence;
    this.#defaultTimeoutMs = defaultTimeoutMs;
  }

  async write<T>(work: Work<T>, options: WriteOptions, pin?: Term): Promise<T> {
    const { watcher } = this.#fence;
    const { shard } = watcher.view;
    const deadline = new Deadline(options.timeoutMs ?? this.#defaultTimeoutMs, options.signal);
    let doubt: { cause: unknown } | undefined;
    try {
      for (let attempt = 1; ; attempt++) {
        const node = await watcher.findWriter(deadline.signal);
        const outcome = await this.#attempt(node, work, options, deadline.signal, pin);
        if (outcome.kind === 'done') return outcome.value;
        if (outcome.kind === 'failed') throw outcome.error;

        const cause = outcome.kind === 'refused' ? undefined : outcome.error;
        if (outcome.kind === 'unknown') doubt = { cause };
        const refusal = outcome.kind === 'refused' ? outcome.refusal : refusalFor(cause);
        if (isConflict(cause)) {
          await pause(Math.random() * 2 ** attempt * 2, deadline.signal);
        } else if (refusal !== 'overloaded' && !options.signal?.aborted) {
          // Idle sessions may still lead to a server that has been demoted, or is gone.
          if (refusal === 'interrupted') node.writes.recycle();
          if (outcome.kind !== 'refused' && refusal === 'interrupted') watcher.suspect(node);
          else watcher.probe([node]);
        }

        const hopeless =
          ['overloaded', 'timeout', 'epoch_ended'].includes(refusal) ||
          (outcome.kind === 'unknown' && !options.idempotent);
        if (hopeless || attempt === MAX_ATTEMPTS || deadline.signal.aborted) {
          throw new WriterUnavailableError(shard, refusal, { cause });
        }
      }
    } catch (error) {
      // No later refusal or failure takes back a commit that may have happened.
      if (doubt) throw new WriteOutcomeUnknownError(shard, doubt);
      if (error instanceof WriterUnavailableError) {
        options.signal?.throwIfAborted();
        if (!NOT_THE_FENCE.includes(error.reason)) this.fencedTotal++;
      }
      throw error;
    } finally {
      deadline.end();
    }
  }

  async #attempt<T>(
    node: DatabaseNode,
    work: Work<T>,
    options: WriteOptions,
    callSignal: AbortSignal,
    pin: Term | undefined,
  ): Promise<AttemptOutcome<T>> {
    const { isolation = 'read committed', timeoutMs = this.#defaultTimeoutMs } = options;
    const stall = setTimeout(() => this.#fence.watcher.probe([node]), STALL_MS);
    const deadline = new Deadline(timeoutMs, callSignal, node.reachable);
    const { signal } = deadline;
    let session: Session | undefined;
    try {
      session = await node.writes.acquire(signal);
      return await runFenced(this.#fence, {
        node,
        session,
        work,
        isolation,
        timeoutMs,
        signal,
        pin,
      });
    } catch (error) {
      return { kind: 'interrupted', error };
    } finally {
      clearTimeout(stall);
      deadline.end();
      if (session) node.writes.release(session);
    }
  }
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof PoolOverflowError) return 'overloaded';
  return error instanceof TimeoutError || isCancellation(error) ? 'timeout' : 'interrupted';
}
