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
   * Keeps `copy` unless the one held is further advanced, and returns the one kept. Whatever a restart
   * must know is on disk first; a mere timing is not worth a flush inside the pause.
   */
  merge(copy: Operation): Operation {
    const held = this.get(copy.id);
    if (held && furtherOf(held, copy) === held) return held;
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
