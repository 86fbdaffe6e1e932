import type { Logger } from 'pino';

const QUIET_MS = 60_000;
const MAX_REMEMBERED = 256;
const MAX_LINE_LENGTH = 2_000;
const FAILURE = /^(?:FATAL|PANIC):|was terminated by signal/;
const ROUTINE = /the database system is|could not connect to the primary/;

/** Passes PostgreSQL's lines on to the keeper's log, each distinct one at most once a minute. */
export class ServerLog {
  /** The likeliest cause, should the server now exit. */
  lastFailure: string | undefined;
  readonly #logger: Logger;
  readonly #recent = new Map<string, { loggedAtMs: number; repeats: number }>();

  constructor(logger: Logger) {
    this.#logger = logger.child({ source: 'postgres' });
  }

  write(line: string): void {
    const message = line
      .slice(0, MAX_LINE_LENGTH)
      .replace(/^\[\d+\] /, '')
      .trim();
    if (FAILURE.test(message) && !ROUTINE.test(message)) this.lastFailure = message;

    const earlier = this.#recent.get(message);
    if (earlier && performance.now() - earlier.loggedAtMs < QUIET_MS) {
      earlier.repeats += 1;
      return;
    }
    if (this.#recent.size >= MAX_REMEMBERED) this.#recent.clear();
    this.#recent.set(message, { loggedAtMs: performance.now(), repeats: 0 });
    const level = /^(?:WARNING|ERROR|FATAL|PANIC):/.test(message) ? 'warn' : 'info';
    this.#logger[level]({ repeats: earlier?.repeats }, message);
  }
}
