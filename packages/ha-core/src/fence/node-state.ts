import type { Queryable } from '../connections/session.ts';
import { isMissingObject } from '../connections/sql-state.ts';
import type { Term } from './term.ts';

/** What one node says of itself, at one moment. */
export interface NodeState {
  /** What `cluster_gate()` returned. While that is unchanged, so is all here but `lagSeconds`. */
  readonly gate: string;
  readonly shard: string;
  readonly term: Term;
  readonly mode: 'open' | 'switching' | 'closed';
  readonly managed: boolean;
  readonly writerRegion: string;
  readonly promotedAt: Date;
  readonly promotedBy: string;
  readonly promotionReason: string | null;
  /** Tells one running server from another, and from itself before a restart. */
  readonly server: string;
  readonly inRecovery: boolean;
  /** Whether this database has a subscription, enabled or not. */
  readonly subscriber: boolean;
  readonly readOnly: boolean;
  readonly recordedTimeline: number;
  /** Absent in recovery. */
  readonly timeline?: number;
  /** False after a dump was restored elsewhere, or `pg_upgrade`. */
  readonly recordedSystem: boolean;
  readonly synchronousStandbyNames: string;
  /** Connected standbys, and those that can confirm a commit. Counted only under a synchronous set. */
  readonly standbys: number;
  readonly synchronousStandbys: number;
  /** The age of the newest watermark here. Absent if this epoch has none. */
  readonly lagSeconds?: number;
}

interface Row {
  gate: string;
  shard: string;
  shard_id: string;
  epoch: string;
  term: string;
  ancestors: string[];
  timeline: string;
  mode: NodeState['mode'];
  managed: boolean;
  writer_region: string;
  promoted_at: Date;
  promoted_by: string;
  promotion_reason: string | null;
  recorded_system: boolean;
  lag_seconds: number | null;
}

const QUERY = `
  SELECT s.*, public.cluster_gate() AS gate,
    s.system_identifier = (SELECT system_identifier FROM pg_control_system()) AS recorded_system,
    (SELECT date_part('epoch', clock_timestamp() - w.written_at) FROM public.cluster_watermarks w
      WHERE w.epoch = s.epoch ORDER BY w.tick DESC LIMIT 1) AS lag_seconds
  FROM public.cluster_state s`;

/** Takes no lock that a promotion holds. Undefined when the database has no fence. */
export async function readNodeState(client: Queryable): Promise<NodeState | undefined> {
  try {
    const [row] = (await client.query<Row>(QUERY)).rows;
    return row && toNodeState(row);
  } catch (error) {
    if (isMissingObject(error)) return undefined;
    throw error;
  }
}

function toNodeState(row: Row): NodeState {
  const [, , server = '', timeline, subscriber, readOnly, standbys, synchronous, ...names] =
    row.gate.split('|');
  return {
    gate: row.gate,
    shard: row.shard,
    term: {
      shardId: row.shard_id,
      epoch: Number(row.epoch),
      id: row.term,
      ancestors: row.ancestors,
    },
    mode: row.mode,
    managed: row.managed,
    writerRegion: row.writer_region,
    promotedAt: row.promoted_at,
    promotedBy: row.promoted_by,
    promotionReason: row.promotion_reason,
    server,
    inRecovery: timeline === '0',
    subscriber: subscriber !== 'f',
    readOnly: readOnly !== 'off',
    recordedTimeline: Number(row.timeline),
    timeline: Number(timeline) || undefined,
    recordedSystem: row.recorded_system,
    synchronousStandbyNames: names.join('|'),
    standbys: Number(standbys),
    synchronousStandbys: Number(synchronous),
    lagSeconds: row.lag_seconds === null ? undefined : Math.max(0, row.lag_seconds),
  };
}
