/** Node runs a longer timer after 1 ms. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** The reason with which a `Deadline` aborts when its own time is up. */
export class TimeoutError extends Error {
  override readonly name = 'TimeoutError';
}

/**
 * A signal that aborts after a time, or with any of its parents. Unlike `AbortSignal.any` over
 * `AbortSignal.timeout`, it can be ended, so a busy process holds no timers for finished calls.
 */
export class Deadline {
  readonly signal: AbortSignal;
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #parents: readonly (AbortSignal | undefined)[];

  constructor(timeoutMs: number, ...parents: (AbortSignal | undefined)[]) {
    this.signal = this.#controller.signal;
    this.#parents = parents;
    this.#timer = setTimeout(() => {
      this.#controller.abort(new TimeoutError(`no answer within ${timeoutMs} ms`));
    }, timeoutMs);
    for (const parent of parents) {
      if (parent?.aborted) this.#controller.abort(parent.reason);
      else parent?.addEventListener('abort', this.#follow);
    }
  }

  readonly #follow = (event: Event): void => {
    this.#controller.abort((event.target as AbortSignal).reason);
  };

  end(): void {
    clearTimeout(this.#timer);
    for (const parent of this.#parents) parent?.removeEventListener('abort', this.#follow);
  }
}

/** Runs `task` with a signal that aborts after `timeoutMs`, and stops waiting for it then. */
export async function within<T>(
  timeoutMs: number,
  parent: AbortSignal | undefined,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new Deadline(timeoutMs, parent);
  try {
    deadline.signal.throwIfAborted();
    return await abortable(task(deadline.signal), deadline.signal);
  } finally {
    deadline.end();
  }
}

/** Settles as `promise` does, or rejects with the signal's reason if that comes first. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort);
    promise.then(resolve, reject).then(() => signal.removeEventListener('abort', abort), reject);
  });
}
