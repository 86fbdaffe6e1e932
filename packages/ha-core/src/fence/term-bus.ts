import type { Term } from './term.ts';

export interface BusListener {
  onTerms(terms: readonly Term[]): void;
  /** A planned move will take at most this long; 0 when it is over. */
  onSwitchover(forMs: number): void;
}

/**
 * Carries fence events between processes, so that one which reaches only a cut-off ex-primary still
 * hears of its successor, and the buffering signal. It only adds knowledge: all works without it.
 */
export interface TermBus {
  /** Tells `listener` what others announce, until `signal` aborts. */
  listen(shard: string, listener: BusListener, signal: AbortSignal): void;
  /** Announces `heads`, merges them into what is retained, and returns the result. */
  exchange(shard: string, heads: readonly Term[], signal: AbortSignal): Promise<readonly Term[]>;
  announceSwitchover(shard: string, forMs: number, signal: AbortSignal): Promise<void>;
}
