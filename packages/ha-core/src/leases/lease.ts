import { HaError, WriterUnavailableError } from '../errors.ts';
import { describeError, type Logger } from '../logger.ts';
import type { Pass, PinnedPass } from '../transactions/pass.ts';
import { repeat } from '../waiting/repeat.ts';

/** One spell of holding a lease. It ends with its epoch, or when the lease is lost or given up. */
export interface LeaseTerm extends Pass {
  /** Grows with each change of holder. With `epoch`, a fencing token for other systems. */
  readonly number: number;
}

export type LeaseTask = (term: LeaseTerm) => Promise<void>;

export interface Lease {
  readonly name: string;
  /** The present term, if this process is the holder. */
  readonly term: LeaseTerm | undefined;
  /** Ends the task, and hands the lease to a standby at once. */
  release(): Promise<void>;
}

/** Runs a lease's task for as long as one term lasts. */
export class Tenure {
  readonly term: LeaseTerm;
  /** Resolves when the term is over and the task has returned. */
  readonly finished: Promise<void>;
  readonly #pass: PinnedPass;
  readonly #shard: string;

  constructor(
    lease: { shard: string; name: string; everyMs: number; task: LeaseTask },
    held: { pass: PinnedPass; number: number; isFresh: () => boolean },
    logger: Logger,
  ) {
    const { shard, name } = lease;
    const { pass, number } = held;
    this.#pass = pass;
    this.#shard = shard;
    this.term = {
      number,
      epoch: pass.epoch,
      signal: pass.signal,
      write: (work, options) =>
        pass.write(async (tx) => {
          // The row lock makes a successor wait for this transaction, so the two never overlap.
          const { rowCount } = await tx.query(
            'SELECT FROM public.cluster_leases WHERE name = $1 AND term = $2 FOR SHARE',
            [name, number],
          );
          if (rowCount === 0) this.end();
          pass.signal.throwIfAborted();
          return work(tx);
        }, options),
    };
    this.finished = repeat(lease.everyMs, pass.signal, async () => {
      // A process that has just been thawed gets here before any timer tells it how long it slept.
      if (!held.isFresh()) return this.end();
      try {
        await lease.task(this.term);
      } catch (error) {
        // The shard already logs why the database is unavailable.
        if (pass.signal.aborted || error instanceof HaError) return;
        logger.error({ shard, lease: name, error: describeError(error) }, 'a leased task failed');
      }
    });
  }

  end(): void {
    this.#pass.end(new WriterUnavailableError(this.#shard, 'lease_lost'));
  }
}
