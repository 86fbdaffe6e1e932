import { setTimeout as sleep } from 'node:timers/promises';
import { synchronousPeers, callKeeper } from '@probectl/contracts';
import type pg from 'pg';
import type { ManagedNode } from '../node/managed-node.ts';
import { planSynchronousSet, standbyName } from '../plan/replication.ts';
import { DATABASE } from '../postgres/names.ts';
import { SuperuserSession } from '../postgres/superuser.ts';
import { orderReplySchema } from './orders.ts';
import type { CoordinatorPorts } from './ports.ts';
import { surroundingsOf } from './surroundings.ts';

/** How long writes in flight may hold up the drain before they are rolled back, to be run again. */
const DRAIN_GRACE_MS = 2_000;
/** After a rollback, services hold writes for this long while the standbys come back. */
const SETTLING_MS = 5_000;

/** No mark needs to outlive this server, and one that waited for a standby could block a rollback. */
const LOCALLY = 'BEGIN READ WRITE; SET LOCAL synchronous_commit = local';

/** The coordinator's steps, on the real server. */
export function oldPrimaryPorts(node: ManagedNode): CoordinatorPorts {
  const { config, settings } = node;
  const session = new SuperuserSession(config, DATABASE);
  const mark = (
    signal: AbortSignal,
    term: string,
    change: string,
    values: unknown[],
  ): Promise<void> =>
    session.use(signal, async (client) => {
      await client.query(LOCALLY);
      await client.query(`UPDATE public.cluster_state SET ${change} WHERE term = $1`, [
        term,
        ...values,
      ]);
      await client.query('COMMIT');
    });
  const holdFor = `switching_until = clock_timestamp() + $2 * interval '1 ms'`;

  return {
    ...surroundingsOf(node),

    order: (name, order, operation, signal) =>
      callKeeper(node.peers.address(name), '/v1/orders', orderReplySchema, {
        token: config.token,
        body: { order, operation },
        signal,
      }),

    announce: ({ from_term, to }, forMs, signal) =>
      mark(signal, from_term, `${holdFor}, switching_to = $3`, [forMs, to]),

    async checkpoint(signal) {
      await session.use(signal, (client) => client.query('CHECKPOINT'));
    },

    async enforcePin({ to }, signal) {
      await settings.apply();
      // Each WAL sender goes by its own copy of the setting, so each must show that it has the new one.
      const inForce = `SELECT FROM pg_stat_replication
        HAVING bool_and((sync_priority > 0) = (application_name = $1)) AND bool_or(sync_state = 'sync')
          AND current_setting('synchronous_standby_names') = $1`;
      await session.until(signal, inForce, [standbyName(to, config.node)]);
      // Commits wait only once the checkpointer has seen that there is a synchronous set.
      if (config.shard.replication === 'async')
        await session.use(signal, (client) => client.query('CHECKPOINT'));
    },

    async drain(signal) {
      const drained = new AbortController();
      const evicting = evictStragglers(node, AbortSignal.any([signal, drained.signal]));
      try {
        await session.use(signal, async (client) => {
          await client.query(`${LOCALLY}; SET LOCAL lock_timeout = ${2 * DRAIN_GRACE_MS};
            LOCK public.cluster_barrier IN EXCLUSIVE MODE; UPDATE public.cluster_state SET mode = 'switching'`);
          // Sent apart, so that a drain which was given up cannot mark the shard after its rollback.
          await client.query('COMMIT');
        });
      } finally {
        drained.abort();
        await evicting;
      }
    },

    seal: (signal) => session.use(signal, seal),

    async reopen({ from_term }, signal) {
      await settings.apply();
      // Until its WAL sender has reloaded, a target in this region could confirm held writes alone.
      const unpinned = `SELECT WHERE current_setting('synchronous_standby_names') = $1 AND NOT EXISTS
        (SELECT FROM pg_stat_replication WHERE sync_priority > 0 AND application_name <> ALL ($2))`;
      await session.until(signal, unpinned, [
        planSynchronousSet(config.shard, config.node, settings.synchronousOverride),
        (settings.synchronousOverride ?? synchronousPeers(config.shard, config.node)).map((peer) =>
          standbyName(peer, config.node),
        ),
      ]);
      // A drain that was given up may still be waiting for the barrier, ahead of every write.
      await session.use(signal, (client) =>
        client.query(`SELECT pg_terminate_backend(pid) FROM pg_locks
          WHERE relation = 'public.cluster_barrier'::regclass AND mode = 'ExclusiveLock'
            AND pid IN (SELECT pid FROM pg_stat_activity WHERE application_name = current_setting('application_name'))`),
      );
      const reopened = `mode = CASE mode WHEN 'switching' THEN 'open' ELSE mode END, switching_to = NULL`;
      await mark(signal, from_term, `${holdFor}, ${reopened}`, [SETTLING_MS]);
    },

    async rejoin(signal) {
      await settings.apply();
      node.wake();
      while (!(await node.observer.observe()).server?.streaming)
        await sleep(100, undefined, { signal });
    },
  };
}

/**
 * Waiting for a sampled position could hang, as it may lie inside a record whose end nothing flushes.
 * A commit is always whole, and `remote_apply` has the target report its replay at once.
 */
async function seal(client: pg.Client): Promise<string> {
  const results: unknown = await client.query(
    `BEGIN READ WRITE; SET LOCAL synchronous_commit = remote_apply;
     SELECT pg_logical_emit_message(true, 'probectl', 'sealed'::text) AS lsn; COMMIT`,
  );
  return String((results as pg.QueryResult<{ lsn: string }>[])[2]?.rows[0]?.lsn);
}

/** Spares those that are committing: ending one would leave its outcome unknown. */
async function evictStragglers(node: ManagedNode, signal: AbortSignal): Promise<void> {
  const session = new SuperuserSession(node.config, DATABASE);
  try {
    for (
      await sleep(DRAIN_GRACE_MS, undefined, { signal });
      ;
      await sleep(100, undefined, { signal })
    ) {
      const { rowCount } = await session.use(signal, (client) =>
        client.query(`SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
          WHERE relation = 'public.cluster_barrier'::regclass AND mode = 'RowShareLock' AND granted
            AND NOT (state = 'active' AND query LIKE '%COMMIT')`),
      );
      if (rowCount)
        node.logger.warn({ backends: rowCount }, 'ended transactions that held up the drain');
    }
  } catch {
    // The drain has ended, or will fail by its own deadline.
  } finally {
    session.close();
  }
}
