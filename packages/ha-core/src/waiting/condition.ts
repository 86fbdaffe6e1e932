/** Lets callers wait until something is true, and is told when to look again. */
export class Condition {
  readonly #waiters = new Set<() => void>();

  /** Resolves true once `holds` does, or false at the timeout or the signal. Never rejects. */
  until(holds: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    if (signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const finish = (held: boolean): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.#waiters.delete(look);
        resolve(held);
      };
      const giveUp = (): void => finish(false);
      const look = (): void => {
        if (holds()) finish(true);
      };
      const timer = setTimeout(giveUp, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      this.#waiters.add(look);
    });
  }

  notify(): void {
    for (const look of this.#waiters) look();
  }
}
