import type { Refusal } from '../errors.ts';
import type { NodeState } from './node-state.ts';
import { canConfirmCommits } from './synchronous-set.ts';
import type { Term } from './term.ts';

export type Observation =
  | { readonly kind: 'state'; readonly state: NodeState }
  | { readonly kind: 'starting' | 'not_installed' }
  | { readonly kind: 'unreachable'; readonly error: string };

/** What a process has learnt from every source. */
export interface Knowledge {
  readonly shard: string;
  /** Absent until the configured nodes have agreed on one. */
  readonly shardId: string | undefined;
  readonly heads: readonly Term[];
}

export type Role = 'writer' | 'reader' | 'stale' | 'unknown';

/** Only a writer can be without a refusal. */
export type Verdict =
  | { readonly role: 'writer'; readonly refusal?: Refusal }
  | { readonly role: Exclude<Role, 'writer'>; readonly refusal: Refusal };

/** The fence: whether a node may take a write. `knowledge` already includes the node's own term. */
export function judge(observation: Observation, knowledge: Knowledge): Verdict {
  if (observation.kind !== 'state') return { role: 'unknown', refusal: observation.kind };
  const { state } = observation;
  const { shardId = state.term.shardId } = knowledge;
  if (state.shard !== knowledge.shard || state.term.shardId !== shardId) {
    return { role: 'stale', refusal: 'wrong_shard' };
  }
  if (state.inRecovery) return { role: 'reader', refusal: 'standby' };
  if (state.subscriber) return { role: 'reader', refusal: 'logical_subscriber' };

  const heads = knowledge.heads.filter((head) => head.shardId === shardId);
  if (heads.length > 1) return { role: 'stale', refusal: 'conflicting_promotion' };
  if (heads[0]?.id !== state.term.id) return { role: 'stale', refusal: 'stale_epoch' };
  if (state.timeline !== state.recordedTimeline || !state.recordedSystem) {
    // The target of a switchover, between its promotion and its new term.
    if (state.mode === 'switching' && state.switchingTo === state.name) {
      return { role: 'reader', refusal: 'switching' };
    }
    return { role: 'stale', refusal: 'unrecorded_timeline' };
  }

  if (state.mode !== 'open') return { role: 'writer', refusal: state.mode };
  if (state.readOnly) return { role: 'writer', refusal: 'read_only' };
  if (!canConfirmCommits(state)) return { role: 'writer', refusal: 'no_synchronous_standby' };
  return { role: 'writer' };
}
