import {
  highestEpochOf,
  reportsOf,
  type KeeperAnswer,
  type KeeperData,
  type KeeperServer,
} from '@probectl/contracts';
import { replaceFile } from '../folder/replace-file.ts';
import { planSlots } from '../plan/replication.ts';
import { planStandby } from '../plan/upstream.ts';
import { GATE_AT_START, planWriteGate } from '../plan/write-gate.ts';
import { changeSlot } from '../postgres/change-slot.ts';
import { clone } from '../postgres/clone.ts';
import { DATABASE } from '../postgres/names.ts';
import { Postmaster } from '../postgres/postmaster.ts';
import {
  removeOverrides,
  renderSettings,
  settingsFile,
  type NodeSettings,
} from '../postgres/settings.ts';
import { SuperuserSession } from '../postgres/superuser.ts';
import type { ManagedNode } from './managed-node.ts';
import { pause } from './pause.ts';

const STATEMENT_TIMEOUT_MS = 5_000;
/** The longest wait after a tick. Failures back off far, as a failed clone costs the primary a whole copy. */
const MAX_PAUSE_MS = { unsettled: 500, settled: 2_000, failed: 60_000 };

type Tick = keyof typeof MAX_PAUSE_MS | 'data_replaced';

/** One run of PostgreSQL, from its start to its exit: observe, plan, act, and again. */
export class ServerRun {
  readonly #node: ManagedNode;
  #postmaster: Postmaster | undefined;
  #settingsText: string | undefined;
  #role: KeeperData['role'];

  constructor(node: ManagedNode, data: KeeperData) {
    this.#node = node;
    this.#role = data.role;
  }

  /** Ends with PostgreSQL stopped. Throws if it exited unasked. */
  async run(stop: AbortSignal): Promise<void> {
    const postmaster = await this.#start();
    const signal = AbortSignal.any([stop, postmaster.exited]);
    try {
      let last: Tick | undefined;
      let repeats = 0;
      while (!signal.aborted) {
        // A mistake of the keeper's is no reason to stop a working database.
        const tick = await this.#tick(signal).catch((error: Error): Tick => {
          if (!signal.aborted) this.#node.status.enter('failed', error.message);
          // A primary never backs off: it must go on watching for a rival term.
          return this.#role === 'standby' ? 'failed' : 'settled';
        });
        if (tick === 'data_replaced') return;
        repeats = tick === last ? repeats + 1 : 0;
        last = tick;
        await pause(repeats, MAX_PAUSE_MS[tick], signal);
      }
      if (!stop.aborted) postmaster.exited.throwIfAborted();
    } finally {
      await postmaster.stop();
    }
  }

  async #start(): Promise<Postmaster> {
    const { config, folder, record, status, logger } = this.#node;
    status.enter('starting');
    status.gate = GATE_AT_START;
    await folder.makePrivate();
    if (await removeOverrides(folder.path)) {
      logger.warn('removed ALTER SYSTEM settings that only the keeper may set');
    }
    const closed = this.#role === 'primary';
    await this.#configure({
      closed,
      upstream: closed ? undefined : record.current.upstream,
      upstreamIsUp: true,
    });
    const files = { config_file: settingsFile(config), hba_file: config.postgres.hbaFile };
    return (this.#postmaster = new Postmaster(config, folder.path, files, logger));
  }

  async #tick(signal: AbortSignal): Promise<Tick> {
    const peers = await this.#node.askPeers(signal);
    signal.throwIfAborted();
    const { data, server } = await this.#node.observer.observe();
    if (!data) throw new Error('the data folder has gone');
    this.#rememberEpochs(data, server, peers);
    // Nothing is changed until the server answers: just after its start, a reload would kill it.
    if (!server) return 'unsettled';
    if (data.role === 'standby') return this.#tendStandby(data, server, peers, signal);

    if (this.#role === 'standby') {
      this.#role = 'primary';
      this.#node.logger.warn(
        'promoted from outside the keeper; the fence refuses writes until cluster_promote is called',
      );
      this.#node.record.update({ upstream: undefined });
      this.#node.status.setGate({ kind: 'open' });
    }
    return server.in_recovery ? 'unsettled' : this.#tendPrimary(data, server, peers, signal);
  }

  async #tendPrimary(
    data: KeeperData,
    server: KeeperServer,
    peers: KeeperAnswer[],
    signal: AbortSignal,
  ): Promise<Tick> {
    const { config, record, status } = this.#node;
    const { highestEpoch } = record.current;
    const gate = planWriteGate({ gate: status.gate, data, term: server.term, highestEpoch, peers });
    await this.#configure({
      closed: gate.kind === 'closed',
      upstream: undefined,
      upstreamIsUp: false,
    });
    status.setGate(gate);
    await this.#keepSlots(server, peers, signal);
    status.enter('running');
    return gate.kind === 'open' && server.standbys.length >= config.shard.nodes.length - 1
      ? 'settled'
      : 'unsettled';
  }

  async #keepSlots(
    { slots }: KeeperServer,
    peers: KeeperAnswer[],
    stop: AbortSignal,
  ): Promise<void> {
    const { config, logger } = this.#node;
    const heard = reportsOf(peers).map((peer) => peer.node);
    const session = new SuperuserSession(config, DATABASE);
    for (const step of planSlots({ shard: config.shard, node: config.node, slots, heard })) {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(STATEMENT_TIMEOUT_MS)]);
      await session.use(signal, (client) => changeSlot(client, step));
      logger.info(step, 'changed a replication slot');
    }
    session.close();
  }

  async #tendStandby(
    data: KeeperData,
    server: KeeperServer,
    peers: KeeperAnswer[],
    signal: AbortSignal,
  ): Promise<Tick> {
    const { record, status, logger } = this.#node;
    const plan = planStandby({ data, server, upstream: record.current.upstream, peers });
    if (plan.kind === 'clone') return this.#cloneAnew(plan.upstream, signal);
    if (plan.kind === 'follow') {
      logger.info(`following ${plan.upstream}`);
      record.update({ upstream: plan.upstream });
    }
    const { upstream } = record.current;
    const upstreamIsUp =
      server.streaming || reportsOf(peers).some((peer) => peer.node === upstream && peer.server);
    await this.#configure({ closed: false, upstream, upstreamIsUp });
    status.enter('running');
    return server.streaming ? 'settled' : 'unsettled';
  }

  /** The old copy serves reads until the new one is whole. */
  async #cloneAnew(upstream: string, signal: AbortSignal): Promise<Tick> {
    const { config, folder, status } = this.#node;
    status.enter('cloning', `anew: ${upstream} no longer has the WAL that this standby needs`);
    // Detached, so that its WAL receiver does not contend for the slot.
    await this.#configure({ closed: false, upstream: undefined, upstreamIsUp: false });
    const staged = await folder.stage();
    try {
      await clone(config, upstream, staged, signal);
      if (folder.inspect()?.role !== 'standby') return 'unsettled';
      await this.#postmaster?.stop();
      // Only now can it no longer be promoted, and so come to hold writes of its own.
      if (folder.inspect()?.role !== 'standby') return 'unsettled';
      await folder.install(staged);
      return 'data_replaced';
    } finally {
      await folder.discard(staged);
    }
  }

  #rememberEpochs(data: KeeperData, server: KeeperServer | undefined, peers: KeeperAnswer[]): void {
    const { record } = this.#node;
    const copies = reportsOf(peers).filter((peer) => peer.data?.system_id === data.system_id);
    const highestEpoch = Math.max(
      record.current.highestEpoch ?? 0,
      server?.term?.epoch ?? 0,
      highestEpochOf(copies) ?? 0,
    );
    if (highestEpoch > 0) record.update({ highestEpoch });
  }

  async #configure(settings: NodeSettings): Promise<void> {
    const text = renderSettings(this.#node.config, settings);
    if (text === this.#settingsText) return;
    await replaceFile(settingsFile(this.#node.config), text);
    this.#settingsText = text;
    this.#postmaster?.reload();
  }
}
