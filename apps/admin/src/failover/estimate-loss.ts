import {
  isOver,
  lsnToBytes,
  synchronousPeers,
  type Loss,
  type TopologyShard,
} from '@probectl/contracts';
import { positionOf, termsBeyond, type Seen, type Sight } from './sight.ts';

/**
 * What is lost if the shard carries on from `source`, the most advanced node that will take part.
 * "None" is claimed only with proof: under ANY 1, that takes every standby that could confirm a commit.
 */
export function estimateLoss(shard: TopologyShard, sight: Sight, source: Seen): Loss {
  const [beyond] = termsBeyond(sight, source);
  if (beyond || sight.highestEpoch > source.term.epoch) {
    const epoch = beyond?.epoch ?? sight.highestEpoch;
    return {
      kind: 'unknown',
      why: `${source.node} lacks whatever was written in epoch ${epoch}, after a promotion elsewhere`,
    };
  }
  const { lastPrimary, latest, seen } = sight;
  const unseen = (nodes: readonly string[]): string[] =>
    nodes.filter((name) => !seen.some(({ node }) => node === name));
  const unfinished =
    latest && !isOver(latest) && latest.from_epoch >= source.term.epoch ? latest : undefined;
  if (unfinished?.state === 'decided' && unseen([unfinished.to]).length > 0) {
    return {
      kind: 'unknown',
      why: `${unfinished.to} was being promoted, and may have taken writes`,
    };
  }
  const wasPromoted = source.term.timeline !== source.report.data?.timeline;
  if (source.isPrimary && !wasPromoted)
    return { kind: 'none', why: `${source.node} is the primary, and has every write` };

  const primary = wasPromoted && source.isPrimary ? unfinished?.from : lastPrimary;
  const override = source.server.synchronous_override;
  if (shard.replication === 'sync' && primary && override?.length !== 0) {
    // While degraded, the usual standbys may have begun to confirm again before that was recorded.
    const confirming = [
      ...(override ?? []),
      ...synchronousPeers(shard, primary),
      ...(unfinished?.pinned ? [unfinished.to] : []),
    ];
    const missing = unseen([...new Set(confirming)]);
    if (missing.length === 0)
      return {
        kind: 'none',
        why: `every standby that could confirm a commit is here, provided that no failover was run without them; ${lastSight(sight)}`,
      };
    return {
      kind: 'unknown',
      why: `${missing.join(' and ')} could confirm commits alone, and cannot be seen`,
    };
  }
  return estimateLag(
    sight,
    source,
    override ? 'it was confirming commits with no standby' : 'replication is asynchronous',
  );
}

function lastSight({ seen }: Sight): string {
  const agesMs = seen.flatMap(({ report }) => report.primary_seen?.age_ms ?? []);
  if (agesMs.length === 0) return 'they have not seen the primary since they started';
  return `they last saw the primary ${Math.ceil(Math.min(...agesMs) / 1_000)} s ago`;
}

/** A replicated watermark proves that everything before it is here, so its age is an upper bound. */
function estimateLag({ seen, ageMs }: Sight, source: Seen, why: string): Loss {
  const age = source.server.watermark_age_seconds;
  if (age === undefined)
    return { kind: 'unknown', why: `${why}, and ${source.node} has no watermark to measure from` };
  const amounts = seen.flatMap(({ report: { primary_seen: last } }) =>
    last
      ? [
          Number(lsnToBytes(last.lsn) - positionOf(source)) +
            (last.bytes_per_second * (last.age_ms + ageMs)) / 1_000,
        ]
      : [],
  );
  const bytes = amounts.length > 0 ? Math.ceil(Math.max(0, ...amounts)) : undefined;
  return { kind: 'estimate', why, seconds: Math.ceil(age * 10 + ageMs / 100) / 10, bytes };
}
