import type { Rehearsal } from '../buffer/rehearsal.ts';
import type { Session } from '../connections/session.ts';
import type { Observation } from '../fence/verdict.ts';
import { describeError } from '../logger.ts';
import type { Settings } from '../options.ts';
import { Condition } from '../waiting/condition.ts';
import { within } from '../waiting/deadline.ts';
import { pause, repeat } from '../waiting/repeat.ts';
import { chooseMovedEndpoint } from './choose.ts';
import type { DatabaseNode } from './database-node.ts';
import { Prober, type ProbeSink } from './prober.ts';
import type { ShardView } from './shard-view.ts';

/** How long a call that finds no node waits for the nodes to be asked again. */
const RECHECK_MS = 1_000;
const BUS_TIMEOUT_MS = 2_000;
/** A process that has not run for this long was frozen, and may have slept through a failover. */
const FROZEN_MS = 2_000;
/** Every process hears of a switchover at once. Were all to probe then, writes would stall behind them. */
const ON_SIGNAL_MS: Span = { least: 0, most: 300 };
const AFTER_SWITCHOVER_MS: Span = { least: 100, most: 900 };

interface Span {
  readonly least: number;
  readonly most: number;
}

/** Work done on the probe's session after each answer. */
export type Chore = (node: DatabaseNode, session: Session) => Promise<void>;

/** Keeps a `ShardView` current: on a timer, on a fence event, and whenever a call finds it wanting. */
export class ShardWatcher implements ProbeSink {
  readonly view: ShardView;
  /** Set while a planned move is being prepared, to be told what writes send. */
  rehearsal: Rehearsal | undefined;
  readonly #settings: Settings;
  readonly #chores: readonly Chore[];
  readonly #stopped: AbortSignal;
  readonly #probers: Map<DatabaseNode, Prober>;
  readonly #changed = new Condition();
  /** Set by the first write, so that a process which never writes keeps no sessions for it. */
  #keepWarm = false;
  /** When the term of a switchover was last heard of. */
  #switchedAt = -Infinity;
  #busFailing = false;
  #ranAt = performance.now();
  #thawedAt = -Infinity;

  constructor(view: ShardView, settings: Settings, chores: readonly Chore[], stopped: AbortSignal) {
    this.view = view;
    this.#settings = settings;
    this.#chores = chores;
    this.#stopped = stopped;
    this.#probers = new Map(
      view.nodes.map((node) => [node, new Prober(node, this, settings.probeTimeoutMs, stopped)]),
    );
    view.on('change', () => this.#changed.notify());
  }

  start(): void {
    const { view } = this;
    const { bus, probeIntervalMs, probePhase = 0 } = this.#settings;
    view.on('term', () => {
      const probe = (): void => {
        if (view.settled) this.probe();
      };
      const exchange = (): void => void this.#exchangeTerms();
      // The term is in force here already, and a call that needs a node has the nodes asked at once.
      if (view.switchingUntil > performance.now()) {
        this.#switchedAt = performance.now();
        this.#atSomeTime(AFTER_SWITCHOVER_MS, probe);
      } else probe();
      // After a switchover the old primary refuses writes by itself, and the held ones go first.
      if (view.termIsPlanned) this.#atSomeTime(AFTER_SWITCHOVER_MS, exchange);
      else exchange();
    });
    // No term is told until the view knows which shard id is ours.
    const exchangeOnceKnown = (): void => {
      if (!view.shardId) return;
      view.off('change', exchangeOnceKnown);
      void this.#exchangeTerms();
    };
    view.on('change', exchangeOnceKnown);
    const onSwitchover = (forMs: number): void => {
      view.expectSwitchover(forMs);
      this.#atSomeTime(ON_SIGNAL_MS, () => this.probe());
    };
    bus?.listen(view.shard, { onTerms: (terms) => view.hear(terms), onSwitchover }, this.#stopped);
    void repeat(FROZEN_MS / 4, this.#stopped, () => this.#noteRunning());
    const cycle = (): void => {
      this.probe();
      // Each cycle, since an event sent during a partition or an outage of the bus is lost.
      void this.#exchangeTerms().then(() => view.busHeard());
      for (const node of view.nodes) {
        node.reads.trim(1);
        node.writes.trim(1);
      }
    };
    cycle();
    void pause((1 - probePhase) * probeIntervalMs, this.#stopped).then(() =>
      repeat(probeIntervalMs, this.#stopped, cycle),
    );
  }

  probe(nodes: readonly DatabaseNode[] = this.view.nodes): void {
    for (const node of nodes) this.#probers.get(node)?.request();
  }

  /** Whether a switchover's term has just been heard of, and a node that may be its primary has yet to answer. */
  get isBehind(): boolean {
    const { writer, nodes } = this.view;
    return (
      performance.now() < this.#switchedAt + AFTER_SWITCHOVER_MS.most + RECHECK_MS &&
      writer?.verdict.role !== 'writer' &&
      nodes.some((node) => node.listedAsWriter && node.observedAt < this.#switchedAt)
    );
  }

  /** A call failed or stalled on `node`: reads avoid it until it has answered again. */
  suspect(node: DatabaseNode): void {
    this.view.suspect(node);
    this.probe([node]);
  }

  /** Asks the nodes again, and waits briefly for `enough` to hold or for all of them to answer. */
  async recheck(enough: () => boolean, signal: AbortSignal): Promise<void> {
    const askedAt = performance.now();
    const allAnswered = (): boolean => this.view.nodes.every((node) => node.observedAt >= askedAt);
    this.probe();
    await this.#changed.until(() => enough() || allAnswered(), RECHECK_MS, signal);
  }

  /** Waits until every node and the bus have been heard once or timed out, or `enough` holds. */
  async settle(signal: AbortSignal, enough = (): boolean => false): Promise<void> {
    const done = (): boolean => this.view.settled || this.#stopped.aborted || enough();
    await this.#changed.until(done, this.#settings.probeTimeoutMs + RECHECK_MS, signal);
  }

  /** After a freeze, resolves once every node has been asked again. Otherwise there is nothing to await. */
  afterThaw(signal?: AbortSignal): Promise<boolean> | undefined {
    this.#noteRunning();
    const asked = (): boolean => this.view.nodes.every((node) => node.observedAt >= this.#thawedAt);
    return asked()
      ? undefined
      : this.#changed.until(asked, this.#settings.probeTimeoutMs + RECHECK_MS, signal);
  }

  #atSomeTime({ least, most }: Span, act: () => void): void {
    void pause(least + Math.random() * (most - least), this.#stopped).then(act);
  }

  #noteRunning(): void {
    const now = performance.now();
    if (now - this.#ranAt > FROZEN_MS) {
      this.#thawedAt = now;
      this.probe();
    }
    this.#ranAt = now;
  }

  /** The node to write to, if there is no reason to ask again first. */
  get readyWriter(): DatabaseNode | undefined {
    this.#keepWarm = true;
    const { writer, refusal } = this.view;
    return refusal || writer?.suspect ? undefined : writer;
  }

  /** Waits briefly for a usable writer or for `enough`, so that no refusal rests on an old answer. */
  async seekWriter(signal: AbortSignal, enough: () => boolean): Promise<void> {
    const { view } = this;
    const done = (): boolean =>
      this.readyWriter !== undefined ||
      view.refusal === 'stopped' ||
      view.refusal === 'superseded' ||
      enough();
    if (view.refusal === 'starting') await this.settle(signal);
    if (!done()) {
      await this.recheck(done, signal);
      // The probe that finds a moved endpoint goes on to raise the epoch.
      await this.#changed.until(
        () => done() || !chooseMovedEndpoint(view.nodes),
        RECHECK_MS,
        signal,
      );
    } else if (this.isBehind) this.probe();
  }

  observe(node: DatabaseNode, observation: Observation, askedAt: number): void {
    this.view.observe(node, observation, askedAt);
  }

  async afterProbe(node: DatabaseNode, session: Session, signal: AbortSignal): Promise<void> {
    if (!node.state) return;
    if (this.#keepWarm && node.listedAsWriter && !node.poolFenced) {
      node.writes.warm(1, node.reachable).catch(() => {});
    }
    for (const chore of this.#chores) {
      await session
        .during(signal, () => chore(node, session))
        .catch((error: unknown) => {
          if (!session.usable || signal.aborted) return;
          this.#settings.logger.warn(
            { shard: this.view.shard, node: node.endpoint.address, error: describeError(error) },
            'housekeeping after a probe failed',
          );
        });
    }
  }

  async #exchangeTerms(): Promise<void> {
    const { bus, logger } = this.#settings;
    if (!bus) return;
    const { shard, shardId, ownHeads } = this.view;
    try {
      const retained = await within(BUS_TIMEOUT_MS, this.#stopped, (signal) =>
        bus.exchange(shard, shardId ? ownHeads : [], signal),
      );
      this.#busFailing = false;
      this.view.hear(retained);
    } catch (error) {
      if (this.#busFailing || this.#stopped.aborted) return;
      this.#busFailing = true;
      logger.warn({ shard, error: describeError(error) }, 'fence events are not being exchanged');
    }
  }
}
