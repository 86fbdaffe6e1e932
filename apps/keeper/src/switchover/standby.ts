import { setTimeout as sleep } from 'node:timers/promises';
import { regionOfNode, synchronousPeers, type Operation } from '@probectl/contracts';
import pg from 'pg';
import { keepSlots } from '../node/keep-slots.ts';
import type { ManagedNode } from '../node/managed-node.ts';
import { standbyName } from '../plan/replication.ts';
import { DATABASE } from '../postgres/names.ts';
import type { Postmaster } from '../postgres/postmaster.ts';
import { SuperuserSession } from '../postgres/superuser.ts';
import { isServerOf } from '../postgres/survivor.ts';
import { replicasOf } from './duty.ts';
import type { ParticipantPorts } from './ports.ts';
import { surroundingsOf } from './surroundings.ts';

const NUDGE_MS = 200;
const WRITABLE_WAIT_MS = 2_000;
/**
 * Services hold writes for this long after the promotion, while a standby reaches the new timeline
 * and the writer's DNS name moves. It is as long as they hold one write by default.
 */
const SETTLING_MS = 10_000;

/** Loads now what the promotion's statements need, rather than in the pause. It changes nothing. */
const REHEARSAL = `BEGIN READ ONLY;
  DO $$ BEGIN PERFORM public.cluster_promote(NULL); EXCEPTION WHEN OTHERS THEN END $$;
  EXPLAIN UPDATE public.cluster_state SET epoch = greatest(epoch, 0) + 1, term = gen_random_uuid(),
    ancestors = (term || ancestors || ancestors)[1:2], promoted_at = clock_timestamp() + 1 * interval '1 ms',
    system_identifier = (SELECT system_identifier FROM pg_control_system()),
    timeline = ('x' || left(pg_walfile_name(pg_current_wal_insert_lsn()), 8))::bit(32)::bigint
    WHERE term = gen_random_uuid() AND promotion_reason = '' AND mode IN ('open', 'closed');
  SELECT FROM pg_stat_get_wal_senders() s, pg_stat_get_activity(s.pid) a
    WHERE pg_last_wal_replay_lsn() >= '0/0' AND a.application_name = ANY ('{}');
  SELECT gen_random_uuid(), public.cluster_await_writable(1);
  ROLLBACK`;

/** A participant's steps, on the real server. */
export function standbyPorts(node: ManagedNode): ParticipantPorts {
  const { config, folder, record, settings } = node;
  const session = new SuperuserSession(config, DATABASE);
  let promoting: Postmaster | undefined;
  let replayPid = 0;

  const missingSlots = async (
    { failover_slots }: Operation,
    signal: AbortSignal,
  ): Promise<string[]> => {
    if (failover_slots.length === 0) return [];
    const { rows } = await session.use(signal, (client) =>
      client.query<{ name: string }>(
        `SELECT unnest($1::text[]) AS name EXCEPT SELECT slot_name FROM pg_replication_slots
         WHERE synced AND NOT temporary AND invalidation_reason IS NULL`,
        [failover_slots],
      ),
    );
    return rows.map(({ name }) => name);
  };

  return {
    ...surroundingsOf(node),

    isPromoted: () => folder.inspect()?.role === 'primary',
    // A startup process that has begun the promotion completes it, even if its postmaster dies.
    mayBePromoting: () =>
      promoting !== undefined && (!promoting.exited.aborted || isServerOf(folder.path, replayPid)),

    async restart(signal) {
      const running = settings.postmaster;
      node.restartPostgres();
      const isBack = async (): Promise<boolean> =>
        settings.postmaster !== running &&
        Boolean((await node.observer.observe()).server?.streaming);
      while (!(await isBack()) || node.status.phase !== 'running')
        await sleep(50, undefined, { signal });
    },

    async prepare(operation, signal) {
      promoting = undefined;
      // A slot made on a standby holds WAL from its last restartpoint, so that comes first.
      await session.use(signal, (client) => client.query('CHECKPOINT'));
      const { server, server_error } = await node.observer.observe();
      if (!server) throw new Error(server_error);
      await keepSlots(
        node,
        { slots: server.slots, heard: [operation.from, ...replicasOf(operation)], feeds: true },
        signal,
      );
      const { rows } = await session.use(signal, (client) =>
        client.query<{ pid: number }>(
          `SELECT pid FROM pg_stat_activity WHERE backend_type = 'startup'`,
        ),
      );
      replayPid = rows[0]?.pid ?? 0;
      await session.use(signal, (client) => client.query(REHEARSAL));
      for (let missing; (missing = await missingSlots(operation, signal)).length > 0;) {
        // The worker that copies slots sleeps up to 30 s, and a reload wakes it.
        settings.reload();
        await sleep(200, undefined, { signal }).catch(() => {
          throw new Error(
            `these failover slots have not reached it; are their consumers reading? ${missing.join(', ')}`,
          );
        });
      }
    },

    async follow(upstream, until, signal) {
      record.update({ upstream });
      settings.upstreamIsUp = true;
      await settings.apply();
      const { host, port } = node.peers.address(upstream).postgres;
      const there = 'sender_host = $1 AND sender_port = $2';
      const done =
        until === 'streaming'
          ? `SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming' AND ${there}`
          : `SELECT WHERE NOT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE NOT (${there}))`;
      // A postmaster can sleep through the request for a new WAL receiver, for seconds. Any signal wakes it.
      using _ = setInterval(() => settings.reload(), NUDGE_MS);
      await session.until(signal, done, [host, port]);
    },

    async obstacleToPromotion(operation, signal) {
      const eligible = synchronousPeers(config.shard, config.node).map((peer) =>
        standbyName(peer, config.node),
      );
      // A cascading standby always shows as async, so it is known by its name.
      const { rows } = await session.use(signal, (client) =>
        client.query<{ replayed: boolean; followed: boolean }>(
          `SELECT pg_last_wal_replay_lsn() >= $1::pg_lsn AS replayed,
             EXISTS (SELECT FROM pg_stat_get_wal_senders() s, pg_stat_get_activity(s.pid) a
                     WHERE a.application_name = ANY ($2) AND s.state IN ('catchup', 'streaming')) AS followed`,
          [operation.final_lsn, eligible],
        ),
      );
      if (!rows[0]?.replayed)
        return `it has not replayed the final position, ${operation.final_lsn}`;
      if (eligible.length > 0 && !rows[0].followed)
        return 'no standby that could confirm its commits is connected';
      const missing = await missingSlots(operation, signal);
      return missing.length > 0 ? `it lacks the failover slots ${missing.join(', ')}` : undefined;
    },

    async requestPromotion(signal) {
      promoting = settings.postmaster;
      // pg_promote(true) would sleep in steps of 100 ms.
      await session.use(signal, (client) =>
        client.query('SELECT pg_promote(false) WHERE pg_is_in_recovery()'),
      );
    },

    async beginTerm({ id, kind, actor, from_term, from_epoch }, mayRaise, signal) {
      const reason = `${kind} ${id}`;
      const ours = await session.use(signal, async (client) => {
        // Sent apart from the term, so that a try which was given up cannot raise it after a thaw.
        await client.query(`DO $$ BEGIN
          WHILE pg_is_in_recovery() AND clock_timestamp() < now() + interval '10 s' LOOP
            PERFORM pg_sleep(0.0005);
          END LOOP; END $$`);
        const values = [regionOfNode(config.node), reason, actor.name, from_term].map(
          pg.escapeLiteral,
        );
        // Committed locally: if the followers died just now, the old primary is the only standby
        // left, and it cannot rejoin until it sees this term. No write is acknowledged meanwhile.
        const results: unknown =
          await client.query(`BEGIN READ WRITE; SET LOCAL synchronous_commit = local;
          SELECT public.cluster_promote(${values[0]}, reason => ${values[1]}, actor => ${values[2]})
            FROM public.cluster_state WHERE term = ${values[3]} AND ${mayRaise};
          UPDATE public.cluster_state SET switching_until = clock_timestamp() + ${SETTLING_MS} * interval '1 ms'
            WHERE promotion_reason = ${values[1]};
          COMMIT`);
        return (results as pg.QueryResult[])[3]?.rowCount === 1;
      });
      if (ours) node.peers.noteEpoch(from_epoch + 1);
      return ours;
    },

    async awaitWritable(signal) {
      await session
        .use(signal, (client) =>
          client.query(`SELECT public.cluster_await_writable(${WRITABLE_WAIT_MS})`),
        )
        .catch(() => {});
    },
  };
}
