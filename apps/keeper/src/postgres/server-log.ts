import type { Logger } from 'pino';

const QUIET_MS = 60_000;
const MAX_REMEMBERED = 256;
const MAX_LINE_LENGTH = 2_000;

/** Passes PostgreSQL's lines on to the keeper's log, each distinct one at most once a minute. */
export class ServerLog {
  lastFatal: string | undefined;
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
    if (/^(?:FATAL|PANIC):/.test(message)) this.lastFatal = message;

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
