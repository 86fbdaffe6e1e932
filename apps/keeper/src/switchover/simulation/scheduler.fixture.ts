import { setImmediate as microtasksDone } from 'node:timers/promises';
import type { Clock } from '../ports.ts';

/** Simulated time. Events run one at a time, in an order that the seed alone decides. */
export class Scheduler {
  nowMs = 0;
  /** Set when a promise was settled, so that its continuations run before the next event. */
  stirred = false;
  readonly #events: { atMs: number; run: () => void }[] = [];
  readonly #watches = new Set<() => boolean>();
  #seed: number;

  constructor(seed: number) {
    this.#seed = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  below(limit: number) {
    this.#seed ^= this.#seed << 13;
    this.#seed ^= this.#seed >>> 17;
    this.#seed ^= this.#seed << 5;
    return (this.#seed >>> 0) % limit;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)]!;
  }

  after(ms: number, run: () => void) {
    const atMs = this.nowMs + ms;
    const later = this.#events.findLastIndex((event) => event.atMs > atMs);
    this.#events.splice(later + 1, 0, { atMs, run });
  }

  /** Calls `isDone` after every event, until it is. */
  watch(isDone: () => boolean) {
    this.#watches.add(isDone);
  }

  async advance(ms: number) {
    const untilMs = this.nowMs + ms;
    this.stirred = true;
    for (;;) {
      for (const isDone of this.#watches) if (isDone()) this.#watches.delete(isDone);
      if (this.stirred) {
        this.stirred = false;
        await microtasksDone();
        continue;
      }
      const event = this.#events.at(-1);
      if (!event || event.atMs > untilMs) break;
      this.nowMs = event.atMs;
      this.#events.pop()!.run();
    }
    this.nowMs = untilMs;
  }
}

const PASSED = new Error('the deadline passed');

/** One life of a keeper. Whatever it awaits is put off while it is frozen, and never comes once it is dead. */
export class Process implements Clock {
  alive = true;
  frozen = false;
  /** The latest timeout of each length, to be fired early. */
  readonly timeouts = new Map<number, () => void>();
  readonly #scheduler: Scheduler;

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
  }

  run(task: () => void) {
    const attempt = () => {
      if (this.alive && this.frozen) return false;
      if (this.alive) task();
      return (this.#scheduler.stirred = true);
    };
    if (!attempt()) this.#scheduler.watch(attempt);
  }

  /** Resolves once `isMet`, and rejects if that throws or `signal` aborts first. */
  until(isMet: () => unknown, signal?: AbortSignal) {
    return new Promise<void>((resolve, reject) =>
      this.#scheduler.watch(() => {
        if (!this.alive || this.frozen) return !this.alive;
        try {
          if (signal?.aborted) reject(PASSED);
          else if (isMet()) resolve();
          else return false;
        } catch (error) {
          reject(error as Error);
        }
        return (this.#scheduler.stirred = true);
      }),
    );
  }

  nowMs() {
    return this.#scheduler.nowMs;
  }

  isoNow() {
    return new Date(this.nowMs()).toISOString();
  }

  timeout(ms: number) {
    const controller = new AbortController();
    const fire = () => this.run(() => controller.abort(PASSED));
    this.#scheduler.after(ms, fire);
    this.timeouts.set(ms, fire);
    return controller.signal;
  }

  sleep(ms: number, signal?: AbortSignal) {
    return new Promise<void>((resolve) => {
      this.#scheduler.after(ms, () => this.run(resolve));
      if (signal) this.#scheduler.watch(wakesOn(signal, this, ms, resolve));
    });
  }
}

function wakesOn(signal: AbortSignal, process: Process, ms: number, wake: () => void) {
  const untilMs = process.nowMs() + ms;
  return () => {
    if (signal.aborted) process.run(wake);
    return signal.aborted || process.nowMs() >= untilMs;
  };
}
