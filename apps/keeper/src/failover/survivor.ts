import { setTimeout as sleep } from 'node:timers/promises';
import {
  byAge,
  isOver,
  mayHold,
  regionOfNode,
  type FailoverOrder,
  type FailoverOrderReply,
  type KeeperServer,
  type Operation,
} from '@probectl/contracts';
import { readNodeState } from '@probectl/ha-core';
import {
  fenceShard,
  inLocalTransaction,
  publishShard,
  recordOverride,
} from '@probectl/ha-core/recovery';
import { orderInstall } from '../backups/install-restore.ts';
import { keepSlots } from '../node/keep-slots.ts';
import type { ManagedNode } from '../node/managed-node.ts';
import { peersOf, planOverride } from '../plan/replication.ts';
import type { SuperuserSession } from '../postgres/superuser.ts';
import { postmasterOf } from '../postgres/survivor.ts';
import type { ParticipantPorts } from '../switchover/ports.ts';
import { endWaitingCommits, keepDurability } from './durability.ts';

/** Longer than wal_retrieve_retry_interval, so that pg_wal has been read again in between. */
const REPLAY_SETTLE_MS = 250;
const RESTART_POLL_MS = 50;

/**
 * Before 17.10 and 18.4, a promotion waits for this worker, which may be waiting for a frozen primary.
 * With no upstream, it is not started again.
 */
const END_SLOT_WORKER = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE backend_type = 'slotsync worker'`;

/** A keeper's side of a failover. Admin decides; each order is safe to repeat. */
export class Survivor {
  readonly #node: ManagedNode;
  readonly #standby: ParticipantPorts;
  readonly #session: SuperuserSession;

  constructor(node: ManagedNode, standby: ParticipantPorts) {
    this.#node = node;
    this.#standby = standby;
    this.#session = node.session;
  }

  async obey(order: FailoverOrder, signal: AbortSignal): Promise<FailoverOrderReply> {
    const { operation, upstream = operation.to, position, standbys = [] } = order;
    if (operation.shard !== this.#node.config.shard.name)
      return { refused: 'it is in another shard' };
    const outside = [operation.to, upstream].find((to) => !mayHold(this.#node.config.shard, to));
    if (outside) return { refused: `${outside} is outside the silo's regions` };
    const refused = this.#admit(operation);
    if (refused || order.order === 'record') return { refused };
    if (isOver(this.#node.ledger.get(operation.id) ?? operation))
      return { refused: 'that failover is over' };

    switch (order.order) {
      case 'isolate':
        return this.#isolate(signal);
      case 'detach':
        return this.#detach(signal);
      case 'install':
        return orderInstall(this.#node, operation.id, signal);
      case 'feed':
        return this.#feed(signal);
      case 'follow':
        return this.#follow(upstream, position, signal);
      case 'promote':
        return this.#promote(signal);
      case 'fence':
        return this.#fence(operation, standbys, signal);
      case 'publish':
        return this.#publish(operation, signal);
    }
  }

  /** Takes the shard's lock for this failover, which ends whatever was stuck before it. */
  #admit(operation: Operation): string | undefined {
    const { ledger } = this.#node;
    const { latest } = ledger;
    if (latest && latest.id !== operation.id && byAge(latest, operation) >= 0) {
      return `operation ${latest.id} came first`;
    }
    ledger.merge(operation);
    for (const stuck of ledger.all.filter((other) => other.id !== operation.id && !isOver(other))) {
      ledger.merge({
        ...stuck,
        state: 'superseded',
        error: `failover ${operation.id} took its place`,
      });
    }
    return undefined;
  }

  /**
   * The ledger already makes this node isolated. A restart ends every session; from then on no service
   * can connect, and no commit can be confirmed. A clean stop also sends the standbys the last WAL.
   */
  async #isolate(signal: AbortSignal): Promise<FailoverOrderReply> {
    const node = this.#node;
    const { postmaster, isolated } = node.settings;
    if (node.folder.inspect()?.role !== 'primary' || isolated) return {};
    node.restartPostgres();
    await postmaster?.stop();
    // A keeper that has just started may still be stopping the server that outlived the one before.
    while (!node.settings.postmaster && postmasterOf(node.folder.path))
      await sleep(RESTART_POLL_MS, undefined, { signal });
    signal.throwIfAborted();
    return {};
  }

  /** Gives the position that it has replayed to. The received one falls back at a restart, so it cannot serve. */
  async #detach(signal: AbortSignal): Promise<FailoverOrderReply> {
    const { record, settings } = this.#node;
    if (this.#standby.isPromoted()) return { refused: 'it is no longer a standby' };
    record.update({ upstream: undefined });
    await settings.apply();
    await this.#session.use(signal, (client) => client.query('SELECT pg_wal_replay_resume()'));
    for (let previous: string | undefined; ; await sleep(REPLAY_SETTLE_MS, undefined, { signal })) {
      await this.#session.until(
        signal,
        `SELECT FROM pg_stat_activity WHERE backend_type = 'startup' AND wait_event = 'RecoveryRetrieveRetryInterval'
           AND current_setting('primary_conninfo') = '' AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver)`,
        [],
      );
      const { rows } = await this.#session.use(signal, (client) =>
        client.query<{ position: string; whole: boolean | null }>(
          'SELECT pg_last_wal_replay_lsn() AS position, pg_last_wal_replay_lsn() >= pg_last_wal_receive_lsn() AS whole',
        ),
      );
      // What it received may end inside a record, which is never replayed.
      if (rows[0]?.whole || rows[0]?.position === previous) {
        await this.#session.use(signal, (client) => client.query(END_SLOT_WORKER));
        const state = await this.#session.use(signal, readNodeState);
        return { position: rows[0]?.position, epoch: state?.term.epoch };
      }
      previous = rows[0]?.position;
    }
  }

  async #feed(signal: AbortSignal): Promise<FailoverOrderReply> {
    const node = this.#node;
    const { slots } = await this.#serverInReach(signal);
    const heard = peersOf(node.config.shard, node.config.node);
    await keepSlots(node, { slots, heard, feeds: true }, signal);
    return {};
  }

  /** Ending an isolation takes a restart, which after `publish` would close the shard again. */
  async #serverInReach(signal: AbortSignal): Promise<KeeperServer> {
    const node = this.#node;
    for (; ; await sleep(RESTART_POLL_MS, undefined, { signal })) {
      if (node.endLapsedIsolation()) continue;
      const { server, server_error } = await node.observer.observe();
      if (server) {
        // The keeper's own look may be waiting for silent peers, and later steps need reloads.
        node.settings.answering = true;
        return server;
      }
      if (node.status.phase !== 'starting') throw new Error(server_error);
    }
  }

  async #follow(
    upstream: string,
    position: string | undefined,
    signal: AbortSignal,
  ): Promise<FailoverOrderReply> {
    if (this.#standby.isPromoted()) return { refused: 'it is no longer a standby' };
    await this.#standby.follow(upstream, 'streaming', signal);
    if (position)
      await this.#session.until(signal, 'SELECT WHERE pg_last_wal_replay_lsn() >= $1', [position]);
    return {};
  }

  /** Until it is fenced its timeline is unrecorded, and after that it is closed: no service can write early. */
  async #promote(signal: AbortSignal): Promise<FailoverOrderReply> {
    if (!this.#standby.isPromoted()) await this.#standby.requestPromotion(signal);
    await this.#session.until(signal, 'SELECT WHERE NOT pg_is_in_recovery()', []);
    this.#node.notePromotion();
    return {};
  }

  async #fence(
    operation: Operation,
    standbys: readonly string[],
    signal: AbortSignal,
  ): Promise<FailoverOrderReply> {
    const node = this.#node;
    const { config } = node;
    const reason = `${operation.restored_to ? 'restore' : operation.kind} ${operation.id}`;
    const state = await this.#session.use(signal, readNodeState);
    const fenced = state?.promotionReason === reason ? state : undefined;
    if (fenced?.mode === 'open') {
      return {
        epoch: fenced.term.epoch,
        degraded: fenced.synchronousOverride !== undefined,
        published: true,
      };
    }
    // An earlier order to rejoin must not license discarding what this node is about to acknowledge.
    node.record.update({ rejoin: undefined, rewound: undefined });
    const override = planOverride(config.shard, config.node, standbys);
    // Commits that wait for the lost standbys hold the barrier, and more may come until it is ours.
    using _ = setInterval(() => void endWaitingCommits(node, signal).catch(() => {}), 50);
    const epoch = await this.#session.use(signal, async (client) => {
      if (fenced) {
        await inLocalTransaction(client, () => recordOverride(client, override));
        return fenced.term.epoch;
      }
      return fenceShard(client, {
        region: regionOfNode(config.node),
        actor: operation.actor.name,
        reason,
        expectEpoch: state?.term.epoch,
        highestEpoch: operation.from_epoch,
        supersedes: operation.supersedes,
        synchronousOverride: override,
      });
    });
    await keepDurability(node, override, signal);
    return { epoch, degraded: override !== undefined };
  }

  /** The operator has confirmed the term, in place of the peers that cannot. */
  async #publish({ epoch }: Operation, signal: AbortSignal): Promise<FailoverOrderReply> {
    const { status, settings } = this.#node;
    status.setGate({ kind: 'open' });
    await settings.apply();
    await this.#session.until(
      signal,
      `SELECT WHERE current_setting('default_transaction_read_only') = 'off'`,
      [],
    );
    await this.#session.use(signal, (client) => publishShard(client, epoch));
    await this.#standby.awaitWritable(signal);
    return {};
  }
}
