import {
  isOver,
  reportsOf,
  type KeeperAnswer,
  type KeeperData,
  type KeeperServer,
} from '@probectl/contracts';
import { keepDurability, restoreDurability } from '../failover/durability.ts';
import { GATE_AT_START, planWriteGate } from '../plan/write-gate.ts';
import { finishBrokenPromotion } from '../postgres/broken-promotion.ts';
import { Postmaster } from '../postgres/postmaster.ts';
import { removeOverrides, settingsFile, writeIsolationRules } from '../postgres/settings.ts';
import { provideAccessRules } from '../postgres/tls.ts';
import { planRejoin } from '../rejoin/plan-rejoin.ts';
import { cloneAnew, rewindOnto, saveData } from '../rejoin/replace-data.ts';
import type { Participant } from '../switchover/participant.ts';
import { keepSlots } from './keep-slots.ts';
import type { ManagedNode } from './managed-node.ts';
import { pause } from './pause.ts';

/** The longest wait after a tick. Failures back off far, as a failed clone costs the primary a whole copy. */
const MAX_PAUSE_MS = { unsettled: 500, settled: 2_000, failed: 60_000 };

type Tick = keyof typeof MAX_PAUSE_MS | 'stopped';

/** One run of PostgreSQL, from its start to its exit: observe, plan, act, and again. */
export class ServerRun {
  readonly #node: ManagedNode;
  readonly #participant: Participant;

  constructor(node: ManagedNode, participant: Participant, data: KeeperData) {
    this.#node = node;
    this.#participant = participant;
    node.role = data.role;
  }

  /** Ends with PostgreSQL stopped. Throws if it exited unasked. */
  async run(stop: AbortSignal): Promise<void> {
    const node = this.#node;
    const postmaster = await this.#start();
    const signal = AbortSignal.any([stop, postmaster.exited]);
    try {
      let last: Tick | undefined;
      let repeats = 0;
      while (!signal.aborted && !node.restartWanted) {
        const woken = node.nextWake();
        // A mistake of the keeper's is no reason to stop a working database.
        const tick = await this.#tick(signal, stop).catch((error: Error): Tick => {
          if (!signal.aborted) node.status.enter('failed', error.message);
          // A primary never backs off: it must go on watching for a rival term.
          return node.role === 'standby' ? 'failed' : 'settled';
        });
        if (tick === 'stopped') return;
        repeats = tick === last ? repeats + 1 : 0;
        last = tick;
        await pause(repeats, MAX_PAUSE_MS[tick], AbortSignal.any([signal, woken]));
      }
      if (!stop.aborted) postmaster.exited.throwIfAborted();
    } finally {
      await postmaster.stop();
    }
  }

  async #start(): Promise<Postmaster> {
    const { config, folder, settings, status, logger } = this.#node;
    this.#node.restartWanted = false;
    settings.isolated = Boolean(this.#node.duty.isolated);
    status.enter('starting');
    status.gate = this.#node.startsOpen ? { kind: 'open' } : GATE_AT_START;
    this.#node.startsOpen = false;
    await folder.makePrivate();
    if (await removeOverrides(folder.path)) {
      logger.warn('removed ALTER SYSTEM settings that only the keeper may set');
    }
    const hba_file = settings.isolated
      ? await writeIsolationRules(config)
      : await provideAccessRules(config);
    const flags = {
      config_file: settingsFile(config),
      hba_file,
      ...(this.#node.role === 'primary' && (await finishBrokenPromotion(config, folder.path))),
    };
    return settings.start(() => new Postmaster(config, folder.path, flags, logger));
  }

  async #tick(signal: AbortSignal, stop: AbortSignal): Promise<Tick> {
    const node = this.#node;
    const operation = node.ledger.latest;
    const peers = await node.peers.ask(signal);
    signal.throwIfAborted();
    const { data, server } = await node.observer.observe();
    if (!data) throw new Error('the data folder has gone');
    if (!server) return 'unsettled';
    node.settings.answering = true;
    node.peers.noteEpoch(server.term?.epoch);
    if (data.role === 'primary') node.notePromotion();
    node.endLapsedIsolation();
    // What the peers said may predate an order that has been obeyed since.
    if (node.ledger.latest?.id !== operation?.id || node.ledger.latest?.state !== operation?.state)
      return 'unsettled';

    const plan = planRejoin({
      node: node.config.node,
      data,
      server,
      upstream: node.record.current.upstream,
      highestEpoch: node.record.current.highestEpoch ?? 0,
      handedOver: node.handedOver,
      approval: node.record.current.rejoin,
      staysPutAt: node.duty.staysPut ? operation?.from_epoch : undefined,
      peers,
    });
    if ((plan.kind === 'rewind' || plan.kind === 'clone') && !node.leaving) {
      const replaced =
        plan.kind === 'rewind'
          ? await rewindOnto(node, plan.upstream, stop)
          : await cloneAnew(node, plan, stop);
      return replaced ? 'stopped' : 'unsettled';
    }
    if (plan.kind === 'save' && !node.leaving) return saveData(node).then(() => 'stopped');
    if (plan.kind === 'detach') {
      node.record.update({ upstream: undefined });
      return node.settings.apply().then(() => 'unsettled');
    }
    if (plan.kind === 'follow') {
      node.logger.info(`following ${plan.upstream}`);
      node.record.update({ upstream: plan.upstream });
    }
    if (data.role === 'standby')
      return this.#tendStandby(server, peers, plan.kind === 'stuck' ? plan.why : undefined, signal);
    return server.in_recovery ? 'unsettled' : this.#tendPrimary(data, server, peers, signal);
  }

  async #tendPrimary(
    data: KeeperData,
    server: KeeperServer,
    peers: KeeperAnswer[],
    signal: AbortSignal,
  ): Promise<Tick> {
    const node = this.#node;
    const { config, record, status } = node;
    const { highestEpoch } = record.current;
    // The target of a switchover may have raised the epoch since `server` was read.
    const taking =
      node.duty.staysPut ||
      (node.ledger.latest?.to === config.node && node.ledger.latest.from_term === server.term?.id);
    if (!taking)
      status.setGate(
        planWriteGate({ gate: status.gate, data, term: server.term, highestEpoch, peers }),
      );
    await node.settings.apply();
    if (!taking && !node.duty.pinnedTo && !(await restoreDurability(node, server, peers, signal))) {
      await keepDurability(node, server.synchronous_override, signal);
    }
    await keepSlots(
      node,
      { slots: server.slots, heard: reportsOf(peers).map((peer) => peer.node), feeds: true },
      signal,
    );
    await this.#participant.resume();
    status.enter('running');
    const fed =
      server.standbys.length >= config.shard.nodes.length - 1 ||
      node.ledger.latest?.state === 'running';
    return status.gate.kind === 'open' && fed && !server.synchronous_override
      ? 'settled'
      : 'unsettled';
  }

  async #tendStandby(
    server: KeeperServer,
    peers: KeeperAnswer[],
    trouble: string | undefined,
    signal: AbortSignal,
  ): Promise<Tick> {
    const node = this.#node;
    const { record, settings, status } = node;
    const { upstream } = record.current;
    settings.upstreamIsUp =
      server.streaming || reportsOf(peers).some((peer) => peer.node === upstream && peer.server);
    settings.detached = trouble !== undefined;
    await settings.apply();
    if (!node.duty.staysPut)
      await keepSlots(node, { slots: server.slots, heard: [], feeds: false }, signal);
    if (server.streaming) {
      const { latest } = node.ledger;
      record.update({ rewound: undefined, rejoin: undefined });
      if (latest && isOver(latest)) record.update({ rejoinedAfter: latest.id });
    }
    status.enter('running', trouble);
    return server.streaming ? 'settled' : 'unsettled';
  }
}
