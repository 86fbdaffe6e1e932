import type { KeeperData, KeeperServer } from '@probectl/contracts';
import { readNodeState } from '@probectl/ha-core';
import type pg from 'pg';
import type { KeeperConfig } from '../config/config.ts';
import { peersOf, standbyName } from '../plan/replication.ts';

/** Each with PostgreSQL's own default, which holds when no file names it. */
const CAPACITY = `('max_connections', '100'), ('max_worker_processes', '8'), ('max_wal_senders', '10'),
  ('max_prepared_transactions', '0'), ('max_locks_per_transaction', '64')`;

// replay_lag keeps its last value for a while on an idle primary, so no bytes behind means no time behind.
const SERVER = `
  WITH own AS (
    SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END AS lsn
  )
  SELECT (SELECT system_identifier::text FROM pg_control_system()) AS system_id,
    current_setting('cluster_name') AS node,
    json_strip_nulls(json_build_object(
      'version', current_setting('server_version_num')::int,
      'in_recovery', pg_is_in_recovery(),
      'read_only', current_setting('default_transaction_read_only')::bool,
      'synchronous_standby_names', current_setting('synchronous_standby_names'),
      'lsn', own.lsn,
      'replay_paused', CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() ELSE false END,
      'capacity', (
        SELECT json_object_agg(name, json_build_object(
          'now', current_setting(name)::int,
          'after_restart', coalesce(filed.setting, built_in)::int))
        FROM (VALUES ${CAPACITY}) known (name, built_in)
        LEFT JOIN (SELECT DISTINCT ON (name) name, setting FROM pg_file_settings
                   WHERE setting ~ '^\\d+$' ORDER BY name, seqno DESC) filed USING (name)),
      'logical_slots', ARRAY(
        SELECT json_build_object('name', slot_name, 'failover', coalesce(to_json(s)->>'failover', 'f')::bool)
        FROM pg_replication_slots s
        WHERE slot_type = 'logical' AND NOT temporary AND wal_status IS DISTINCT FROM 'lost' ORDER BY slot_name),
      'received_lsn', CASE WHEN pg_is_in_recovery() THEN pg_last_wal_receive_lsn() END,
      'oldest_lsn', (
        SELECT (substr(oldest, 1, 8) || '/0')::pg_lsn
          + ('x' || substr(oldest, 9))::bit(32)::bigint * pg_size_bytes(current_setting('wal_segment_size'))
        FROM (SELECT min(substr(name, 9)) AS oldest FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$') files),
      -- A standby that is past a fork asks again and again for the end of the timeline it cannot leave.
      'streaming', EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming' AND received_tli >= $1),
      'standbys', ARRAY(
        SELECT json_build_object(
          'name', application_name,
          'state', state,
          'synchronous', state = 'streaming' AND sync_state IN ('sync', 'quorum'),
          'lag_bytes', CASE WHEN replay_lsn >= own.lsn THEN 0 ELSE own.lsn - replay_lsn END,
          'lag_seconds', CASE WHEN replay_lsn >= own.lsn THEN 0 ELSE extract(epoch FROM replay_lag) END)
        FROM pg_stat_replication WHERE state IS NOT NULL ORDER BY backend_start DESC),
      'slots', ARRAY(
        SELECT json_build_object('name', slot_name, 'active', active, 'lost', wal_status IS NOT DISTINCT FROM 'lost')
        FROM pg_replication_slots WHERE slot_type = 'physical' ORDER BY slot_name)
    )) AS server
  FROM own`;

export async function readServer(
  client: pg.Client,
  config: KeeperConfig,
  data: KeeperData,
): Promise<KeeperServer> {
  const { rows } = await client.query<{ system_id: string; node: string; server: KeeperServer }>(
    SERVER,
    [data.timeline],
  );
  const [row] = rows;
  if (row?.system_id !== data.system_id || row.node !== config.node) {
    throw new Error('another server answers at PROBECTL_POSTGRES_LISTEN');
  }
  const nodes = new Map(
    peersOf(config.shard, config.node).map((peer) => [standbyName(peer, config.node), peer]),
  );
  return {
    ...row.server,
    ...(await readFence(client)),
    standbys: row.server.standbys.map((standby) => ({ ...standby, node: nodes.get(standby.name) })),
    slots: row.server.slots.map((slot) => ({ ...slot, node: nodes.get(slot.name) })),
  };
}

async function readFence(client: pg.Client): Promise<Partial<KeeperServer>> {
  const state = await readNodeState(client);
  if (!state) return {};
  const { shardId, epoch, id, ancestors } = state.term;
  return {
    term: {
      shard_id: shardId,
      epoch,
      id,
      ancestors: [...ancestors],
      timeline: state.recordedTimeline,
    },
    mode: state.mode,
    synchronous_override: state.synchronousOverride && [...state.synchronousOverride],
    watermark_age_seconds: state.lagSeconds,
  };
}
