import type { Settings } from '../options.ts';
import { chooseMovedEndpoint } from './choose.ts';
import { readNodeState } from '../fence/node-state.ts';
import type { ShardView } from './shard-view.ts';
import type { Chore } from './shard-watcher.ts';

/**
 * Ends commits that have waited too long for a standby, whichever process of this role sent them.
 * No timeout ends that wait, and the backend keeps its locks after its client has gone.
 */
export function endOverdueCommits(view: ShardView, settings: Settings): Chore {
  // A little under the client's own limit, so that the probe which follows a timeout finds it.
  const overdueSeconds = (settings.commitTimeoutMs * 0.9) / 1_000;
  return async ({ state, verdict, endpoint }, session) => {
    if (!state?.synchronousStandbyNames || state.inRecovery) return;
    if (verdict.refusal === 'wrong_shard') return;
    const { rowCount } = await session.query(
      `SELECT pg_terminate_backend(a.pid) FROM pg_stat_activity a
       WHERE a.wait_event = 'SyncRep' AND a.usename = session_user AND a.datname = current_database()
         AND a.query_start < clock_timestamp() - make_interval(secs => $1)
         AND EXISTS (SELECT FROM pg_locks l WHERE l.pid = a.pid AND l.mode = 'RowShareLock'
                     AND l.relation = 'public.cluster_barrier'::regclass)`,
      [overdueSeconds],
    );
    if (!rowCount) return;
    settings.logger.warn(
      { shard: view.shard, node: endpoint.address, backends: rowCount },
      'ended commits that no standby confirmed; their outcome is unknown',
    );
  };
}

/** Raises the epoch after Patroni or a cloud service has moved the writer. */
export function followMovedEndpoint(view: ShardView, settings: Settings): Chore {
  return async (node, session) => {
    if (view.refusal === 'superseded' || !view.term) return;
    if (chooseMovedEndpoint(view.nodes) !== node) return;
    // Nobody tells us where the new primary is, unless there is only one place it can be.
    const region = settings.regions.length === 1 ? settings.region : 'unknown';
    await session.query('SELECT public.cluster_follow_endpoint($1, $2)', [region, view.term.id]);
    const askedAt = performance.now();
    const state = await readNodeState(session);
    if (state) view.observe(node, { kind: 'state', state }, askedAt);
  };
}
