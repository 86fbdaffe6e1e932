import {
  synchronousPeers,
  highestEpochOf,
  reportsOf,
  type KeeperAnswer,
  type KeeperReport,
  type KeeperRequest,
  type Operation,
} from '@probectl/contracts';
import { peersOf } from '../../plan/replication.ts';
import { GATE_AT_START, planWriteGate } from '../../plan/write-gate.ts';
import { planRejoin } from '../../rejoin/plan-rejoin.ts';
import { Coordinator } from '../coordinator.ts';
import { dutyUnder } from '../duty.ts';
import { Ledger } from '../ledger.ts';
import { Participant } from '../participant.ts';
import { preflight } from '../preflight.ts';
import { coordinatorPorts, participantPorts } from './ports.fixture.ts';
import type { Postgres, Settings } from './postgres.fixture.ts';
import { Process } from './scheduler.fixture.ts';
import type { World } from './world.fixture.ts';

/** What outlives a keeper. */
export interface Disk {
  upstream?: string;
  highestEpoch: number;
  readonly operations: Map<string, Operation>;
}

/** One life of a keeper: the real planners, in a loop shaped like those of `node/` and `Operations`. */
export class Keeper {
  readonly world: World;
  readonly node: string;
  readonly pg: Postgres;
  readonly disk: Disk;
  readonly process: Process;
  readonly ledger: Ledger;
  readonly participant: Participant;
  /** The run of PostgreSQL that this keeper started last. */
  postmaster: Postgres['run'];
  restartWanted = false;
  woken = false;
  phase: KeeperReport['phase'] = 'starting';
  #role: Postgres['role'] = 'standby';
  #gate = GATE_AT_START;
  #loaded = '';
  #askedAtMs = -Infinity;
  readonly #heardAtMs = new Map<string, number>();

  constructor(world: World, pg: Postgres, disk: Disk) {
    this.world = world;
    this.node = pg.node;
    this.pg = pg;
    this.disk = disk;
    this.process = new Process(world.scheduler);
    this.ledger = new Ledger({
      load: () => [...disk.operations.values()],
      save: (operation) => {
        if (this.process.alive && !world.forgets(this.node, operation))
          disk.operations.set(operation.id, operation);
      },
    });
    this.participant = new Participant(participantPorts(this));
    for (const operation of this.ledger.all) {
      if (operation.from === this.node && !operation.finished_at)
        world.supervise(this.#coordinator(operation).resume());
    }
    world.supervise(this.#keep());
  }

  get duty() {
    return dutyUnder(this.ledger.all, this.node, this.#role);
  }

  report(): KeeperReport {
    const { role, timeline, forks, live } = this.pg;
    const closed = role === 'primary' && this.#role === role && this.#gate;
    return {
      version: 1,
      node: this.node,
      shard: 'main',
      phase: this.phase,
      held_data: true,
      highest_epoch: this.disk.highestEpoch,
      closed_reason: closed && closed.kind === 'closed' ? closed.reason : undefined,
      operation: this.ledger.latest,
      handed_over: this.#handedOver(),
      data: { role, timeline, forks, system_id: '7' },
      server: live ? (this.pg.describe() as KeeperReport['server']) : undefined,
    };
  }

  /** The peers' answers are as old as the slowest of them, which takes at least `leastMs`. */
  async ask(leastMs = 2) {
    const askedAtMs = this.process.nowMs();
    let tookMs = leastMs;
    const answers = peersOf(this.world.shard, this.node).map((node): KeeperAnswer => {
      const peer = this.world.keeper(node);
      const { alive, frozen } = peer.process;
      if (alive) tookMs = Math.max(tookMs, frozen ? 2_500 : peer.pg.frozen ? 1_500 : 0);
      return alive && !frozen
        ? { node, kind: 'heard', report: peer.report() }
        : { node, kind: 'silent', why: 'no answer' };
    });
    await this.process.sleep(tookMs);
    const reports = reportsOf(answers);
    for (const { node, operation } of reports) {
      if (operation && operation.state !== 'running' && operation.state !== 'decided')
        this.ledger.merge(operation);
      this.#heardAtMs.set(node, askedAtMs);
    }
    this.noteEpoch(highestEpochOf(reports));
    this.#askedAtMs = Math.max(this.#askedAtMs, askedAtMs);
    return answers;
  }

  async hearFrom(nodes: readonly string[], maxAgeMs: number) {
    const sinceMs = this.process.nowMs() - maxAgeMs;
    const heard = () =>
      this.#askedAtMs >= sinceMs &&
      nodes.every((node) => (this.#heardAtMs.get(node) ?? -Infinity) >= sinceMs);
    if (!heard()) await this.ask();
    return heard();
  }

  noteEpoch(epoch = 0) {
    this.disk.highestEpoch = Math.max(this.disk.highestEpoch, epoch);
  }

  /** A reload takes a moment, and a frozen server sees it late. */
  apply() {
    const settings = this.#settings();
    const text = JSON.stringify(settings);
    const { pg, postmaster, world } = this;
    if (text === this.#loaded || !postmaster) return;
    this.#loaded = text;
    world.scheduler.after(2, () =>
      world.scheduler.watch(() => {
        if (pg.run === postmaster && pg.frozen) return false;
        if (pg.run === postmaster) pg.load(settings);
        return true;
      }),
    );
  }

  async request(request: KeeperRequest, lookMs?: number) {
    const { ledger, node, world } = this;
    const own = this.report();
    const others = await this.ask(lookMs);
    if (ledger.get(request.id)) return;
    const report = { ...own, operation: ledger.latest };
    const answers = [{ node, kind: 'heard', report } as const, ...others];
    const result = preflight({ shard: world.shard, node, answers, request });
    if (result.kind === 'refuse') return;
    const { id, kind, actor, timeout_ms } = request;
    const operation = ledger.merge({
      id,
      kind,
      actor,
      timeout_ms,
      ...result.plan,
      shard: 'main',
      number: (ledger.latest?.number ?? 0) + 1,
      revision: 1,
      state: 'running',
      pinned: false,
      started_at: this.process.isoNow(),
      steps: [],
    });
    world.begin(operation);
    await this.#coordinator(operation).run();
  }

  #coordinator(operation: Operation) {
    return new Coordinator(coordinatorPorts(this), operation, new AbortController().signal);
  }

  #handedOver() {
    return this.ledger.all.filter(({ state }) => state === 'switched').map((o) => o.from_term);
  }

  #settings(): Settings {
    const { pinnedTo, handingOver } = this.duty;
    const isPrimary = this.#role === 'primary';
    const pinned = pinnedTo && this.world.scenario.without !== 'the pin';
    return {
      upstream: isPrimary ? undefined : this.disk.upstream,
      synchronous: pinned ? [pinnedTo] : synchronousPeers(this.world.shard, this.node),
      readOnly: isPrimary && (this.#gate.kind === 'closed' || Boolean(handingOver)),
    };
  }

  async #keep() {
    const { pg, process, world } = this;
    for (;;) {
      await this.#stopServer();
      await process.until(() => !world.broken.has(this.node));
      this.phase = 'starting';
      this.restartWanted = false;
      this.#role = pg.role;
      this.#gate = GATE_AT_START;
      this.#loaded = JSON.stringify(this.#settings());
      pg.start(this.#settings());
      const run = (this.postmaster = pg.run);
      for (let repeats = 0; pg.run === run && !this.restartWanted; repeats++) {
        this.woken = false;
        const settled = await this.#tick();
        const pauseMs = Math.min(100 * 2 ** repeats, settled ? 2_000 : 500);
        const untilMs = process.nowMs() + pauseMs;
        world.scheduler.after(pauseMs, () => {});
        await process.until(() => process.nowMs() >= untilMs || this.woken || pg.run !== run);
      }
    }
  }

  /** A frozen server gets 10 s. */
  async #stopServer() {
    const { pg, process } = this;
    if (!pg.run) return;
    pg.run.stopping = true;
    if (pg.frozen) await process.until(() => !pg.frozen, process.timeout(10_000)).catch(() => {});
    await process.sleep(30);
    pg.kill();
  }

  async #tick() {
    const { pg, node, ledger, disk, world } = this;
    const operation = ledger.latest;
    const peers = await this.ask();
    const { data, server } = this.report();
    if (!data || !server) return false;
    this.noteEpoch(server.term?.epoch);
    if (data.role === 'primary' && this.#role === 'standby') {
      this.#gate = { kind: 'open' };
      this.#role = 'primary';
      disk.upstream = undefined;
    }
    if (ledger.latest?.id !== operation?.id || ledger.latest?.state !== operation?.state)
      return false;

    const { upstream, highestEpoch } = disk;
    const { staysPut } = this.duty;
    const plan = planRejoin({
      node,
      data,
      server,
      upstream,
      highestEpoch,
      handedOver: this.#handedOver(),
      staysPutAt: staysPut ? operation?.from_epoch : undefined,
      peers,
    });
    if (plan.kind === 'rewind' || plan.kind === 'clone') {
      this.phase = 'rewinding';
      await this.process.sleep(100);
      if (!world.server(plan.upstream).live) return false;
      await this.#stopServer();
      disk.upstream = plan.upstream;
      pg.rewindOnto(world.server(plan.upstream));
      return false;
    }
    if (plan.kind === 'detach') disk.upstream = undefined;
    if (plan.kind === 'follow') disk.upstream = plan.upstream;
    if (data.role === 'standby') {
      if (!staysPut) pg.slots.clear();
      this.apply();
      this.phase = 'running';
      return server.streaming;
    }
    const { term } = server;
    if (!staysPut && !(operation?.to === node && operation.from_term === term?.id))
      this.#gate = planWriteGate({ gate: this.#gate, data, term, highestEpoch, peers });
    this.apply();
    pg.slots = new Set(peersOf(world.shard, node));
    await this.participant.resume().catch(() => {});
    this.phase = 'running';
    return this.#gate.kind === 'open' && server.standbys.length === peers.length;
  }
}
