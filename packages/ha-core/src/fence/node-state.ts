import type { Queryable } from '../connections/session.ts';
import { isMissingObject } from '../connections/sql-state.ts';
import { SCHEMA_VERSION, TIMELINE } from './schema.ts';
import type { Term } from './term.ts';

/** What one node says of itself, at one moment. */
export interface NodeState {
  /** What `cluster_gate()` returned. While that is unchanged, so is all here but the two times. */
  readonly gate: string;
  readonly shard: string;
  readonly term: Term;
  readonly mode: 'open' | 'switching' | 'closed';
  readonly managed: boolean;
  readonly writerRegion: string;
  readonly promotedAt: Date;
  readonly promotedBy: string;
  readonly promotionReason: string | null;
  /** The server's `cluster_name`. */
  readonly name: string;
  /** In a planned move: the next primary's name, and how much longer refused writes should wait. */
  readonly switchingTo?: string;
  readonly switchingMs: number;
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
  /** The standbys that confirm commits while an operator has chosen to do without the usual ones. */
  readonly synchronousOverride?: readonly string[];
  /** Connected standbys, and those that can confirm a commit. */
  readonly standbys: number;
  readonly synchronousStandbys: number;
  /** The age of the newest watermark here. Absent if this epoch has none. */
  readonly lagSeconds?: number;
}

export interface NodeStateRow {
  gate: string;
  schema_version: number;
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
  name: string;
  switching_to: string | null;
  switching_ms: number | null;
  server: string;
  current_timeline: string | null;
  subscriber: boolean;
  read_only: boolean;
  recorded_system: boolean;
  standby_names: string;
  synchronous_override: string[] | null;
  standbys: (string | null)[];
  lag_seconds: number | null;
}

/** The gate is read first: if anything changes meanwhile, it is the gate that is out of date. */
export const NODE_STATE_QUERY = `
  SELECT public.cluster_gate() AS gate, s.*, current_setting('cluster_name') AS name,
    date_part('epoch', s.switching_until - clock_timestamp()) * 1000 AS switching_ms,
    date_part('epoch', pg_postmaster_start_time())::text AS server,
    CASE WHEN NOT pg_is_in_recovery() THEN ${TIMELINE} END AS current_timeline,
    EXISTS (SELECT FROM pg_subscription JOIN pg_database d ON d.oid = subdbid
            WHERE d.datname = current_database()) AS subscriber,
    current_setting('default_transaction_read_only')::boolean AS read_only,
    s.system_identifier = (SELECT system_identifier FROM pg_control_system()) AS recorded_system,
    current_setting('synchronous_standby_names') AS standby_names,
    ARRAY(SELECT sync_state FROM pg_stat_get_wal_senders()) AS standbys,
    (SELECT date_part('epoch', clock_timestamp() - w.written_at) FROM public.cluster_watermarks w
      WHERE w.epoch = s.epoch ORDER BY w.tick DESC LIMIT 1) AS lag_seconds
  FROM public.cluster_state s`;

/** Takes no lock that a promotion holds. Undefined when the database has no fence. */
export async function readNodeState(client: Queryable): Promise<NodeState | undefined> {
  try {
    const [row] = (await client.query<NodeStateRow>(NODE_STATE_QUERY)).rows;
    return row && toNodeState(row);
  } catch (error) {
    if (isMissingObject(error)) return undefined;
    throw error;
  }
}

export function toNodeState(row: NodeStateRow): NodeState {
  if (row.schema_version > SCHEMA_VERSION) {
    throw new Error(`the fence has format ${row.schema_version}, which needs a later release`);
  }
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
    name: row.name,
    switchingTo: row.switching_to ?? undefined,
    switchingMs: Math.max(0, row.switching_ms ?? 0),
    server: row.server,
    inRecovery: row.current_timeline === null,
    subscriber: row.subscriber,
    readOnly: row.read_only,
    recordedTimeline: Number(row.timeline),
    timeline: Number(row.current_timeline) || undefined,
    recordedSystem: row.recorded_system,
    synchronousStandbyNames: row.standby_names,
    synchronousOverride: row.synchronous_override ?? undefined,
    standbys: row.standbys.length,
    synchronousStandbys: row.standbys.filter((state) => state !== 'async' && state !== 'potential')
      .length,
    lagSeconds: row.lag_seconds === null ? undefined : Math.max(0, row.lag_seconds),
  };
}
