import { byAge, furtherOf, OPERATION_LIMITS, type Operation } from '@probectl/contracts';

export interface LedgerStore {
  load(): Operation[];
  /** Both are on disk when this returns. */
  save(operation: Operation, forget: readonly string[]): void;
}

/** The operations that this keeper knows of. The latest is the shard's lock. */
export class Ledger {
  readonly #store: LedgerStore;
  #operations: Operation[];

  constructor(store: LedgerStore) {
    this.#store = store;
    this.#operations = store.load().sort(byAge);
  }

  /** Oldest first. */
  get all(): readonly Operation[] {
    return this.#operations;
  }

  get latest(): Operation | undefined {
    return this.#operations.at(-1);
  }

  get(id: string): Operation | undefined {
    return this.#operations.find((operation) => operation.id === id);
  }

  /**
   * Adds whatever `told` knows to the copy held, and returns the result. Whatever a restart must know is
   * on disk first; a mere timing is not worth a flush inside the pause.
   */
  merge(told: Operation): Operation {
    const held = this.get(told.id);
    const copy = held ? combine(held, told) : told;
    if (copy === held) return held;
    const all = [...this.#operations.filter((operation) => operation !== held), copy].sort(byAge);
    const forgotten = all.splice(0, Math.max(0, all.length - OPERATION_LIMITS.kept));
    const matters =
      held?.state !== copy.state ||
      held.pinned !== copy.pinned ||
      held.finished_at !== copy.finished_at;
    if (matters)
      this.#store.save(
        copy,
        forgotten.map(({ id }) => id),
      );
    this.#operations = all;
    return copy;
  }
}

/**
 * The furthest outcome, with the fullest account. They can differ: the target writes its outcome on an
 * early copy, and a restart takes the revision back to the last one flushed.
 */
function combine(held: Operation, told: Operation): Operation {
  const fuller =
    Number(Boolean(told.finished_at)) - Number(Boolean(held.finished_at)) ||
    told.revision - held.revision;
  const account = fuller > 0 ? told : held;
  const { state, epoch, error } = furtherOf(held, told);
  return account.state === state ? account : { ...account, state, epoch, error };
}
