import type { KeeperTerm } from '@probectl/contracts';
import { covers } from '@probectl/ha-core';

/** Whether `term` is `other` or descends from it, by the fence's own rule. */
export function continues(term: KeeperTerm, other: KeeperTerm): boolean {
  return covers({ ...term, shardId: term.shard_id }, { ...other, shardId: other.shard_id });
}
