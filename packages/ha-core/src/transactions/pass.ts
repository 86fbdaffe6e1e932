import { WriterUnavailableError } from '../errors.ts';
import type { Term } from '../fence/term.ts';
import type { ShardView } from '../probing/shard-view.ts';
import { sharedController } from '../waiting/repeat.ts';
import type { Work } from './transaction.ts';
import type { WriteOptions, Writer } from './writer.ts';

/** Several transactions that belong together, and so to one epoch. */
export interface Pass {
  readonly epoch: number;
  /** Aborts when the pass is over. Give it to every wait and every side effect. */
  readonly signal: AbortSignal;
  /** As `shard.write`, but never follows a promotion. */
  write<T>(work: Work<T>, options?: WriteOptions): Promise<T>;
}

export class PinnedPass implements Pass {
  readonly epoch: number;
  readonly signal: AbortSignal;
  readonly #controller = sharedController();
  readonly #view: ShardView;
  readonly #writer: Writer;
  readonly #term: Term;

  constructor(view: ShardView, writer: Writer, term: Term) {
    this.epoch = term.epoch;
    this.signal = this.#controller.signal;
    this.#view = view;
    this.#writer = writer;
    this.#term = term;
    view.on('change', this.#endWithEpoch);
    this.#endWithEpoch();
  }

  async write<T>(work: Work<T>, options: WriteOptions = {}): Promise<T> {
    this.signal.throwIfAborted();
    const signal = options.signal ? AbortSignal.any([this.signal, options.signal]) : this.signal;
    return this.#writer.write(work, { ...options, signal }, this.#term);
  }

  end(reason: unknown): void {
    this.#view.off('change', this.#endWithEpoch);
    this.#controller.abort(reason);
  }

  readonly #endWithEpoch = (): void => {
    const { shard, term, refusal } = this.#view;
    if (refusal === 'stopped') this.end(new WriterUnavailableError(shard, refusal));
    else if (term?.id !== this.#term.id) this.end(new WriterUnavailableError(shard, 'epoch_ended'));
  };
}
