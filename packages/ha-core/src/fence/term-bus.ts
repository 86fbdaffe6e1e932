import type { Term } from './term.ts';

/**
 * Carries fence events between processes, so that one which reaches only a cut-off ex-primary still
 * hears of its successor. It only ever adds knowledge: the fence works without it.
 */
export interface TermBus {
  /** Calls `onTerms` with what others announce, until `signal` aborts. */
  listen(shard: string, onTerms: (terms: readonly Term[]) => void, signal: AbortSignal): void;
  /** Announces `heads`, merges them into what is retained, and returns the result. */
  exchange(shard: string, heads: readonly Term[], signal: AbortSignal): Promise<readonly Term[]>;
}
