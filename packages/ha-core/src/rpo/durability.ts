import type { NodeState } from '../fence/node-state.ts';
import { canConfirmCommits, commitsCrossRegions } from '../fence/synchronous-set.ts';
import type { Settings } from '../options.ts';
import type { Rpo } from './rpo.ts';

/** Whether the primary's writes are less durable than configured. Undefined when unknown. */
export function isDegraded(
  primary: NodeState,
  rpo: Rpo,
  intent: Pick<Settings, 'regions' | 'replicationMode' | 'drPrefixes'>,
): boolean | undefined {
  if (!canConfirmCommits(primary)) return true;
  // A shard in one region promises nothing about losing it.
  if (intent.regions.length === 1) return false;
  if (intent.replicationMode === 'sync') return !commitsCrossRegions(primary, intent.drPrefixes);
  return rpo.standbys === undefined ? undefined : rpo.standbys === 0;
}
