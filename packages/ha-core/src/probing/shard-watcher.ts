import type { Session } from '../connections/session.ts';
import { WriterUnavailableError } from '../errors.ts';
import { readNodeState } from '../fence/node-state.ts';
import type { Observation } from '../fence/verdict.ts';
import { describeError } from '../logger.ts';
import type { Settings } from '../options.ts';
import { Condition } from '../waiting/condition.ts';
import { within } from '../waiting/deadline.ts';
import { repeat } from '../waiting/repeat.ts';
import type { DatabaseNode } from './database-node.ts';
import { Prober, type ProbeSink } from './prober.ts';
import type { ShardView } from './shard-view.ts';

/** How long a call that finds no node waits for the nodes to be asked again. */
const RECHECK_MS = 1_000;
const BUS_TIMEOUT_MS = 2_000;

/** Work done on the probe's session after each answer. */
export type Chore = (node: DatabaseNode, session: Session) => Promise<void>;

/** Keeps a `ShardView` current: on a timer, on a fence event, and whenever a call finds it wanting. */
export class ShardWatcher implements ProbeSink {
  readonly view: ShardView;
  readonly #settings: Settings;
  readonly #chores: readonly Chore[];
  readonly #stopped: AbortSignal;
  readonly #probers: Map<DatabaseNode, Prober>;
  readonly #changed = new Condition();
  /** Set by the first write, so that a process which never writes keeps no sessions for it. */
  #keepWarm = false;
  #busFailing = false;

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
    const { bus, probeIntervalMs } = this.#settings;
    view.on('term', () => {
      if (view.settled) this.probe();
      void this.#exchangeTerms();
    });
    bus?.listen(view.shard, (terms) => view.learn(terms), this.#stopped);
    void repeat(probeIntervalMs, this.#stopped, () => {
      this.probe();
      // Each cycle, since an event sent during a partition or an outage of the bus is lost.
      void this.#exchangeTerms().then(() => view.busHeard());
      for (const node of view.nodes) {
        node.reads.trim(1);
        node.writes.trim(1);
      }
    });
  }

  probe(nodes: readonly DatabaseNode[] = this.view.nodes): void {
    for (const node of nodes) this.#probers.get(node)?.request();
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

  /** The node to write to. A refusal is never given from an old answer. */
  async findWriter(signal: AbortSignal): Promise<DatabaseNode> {
    const { view } = this;
    this.#keepWarm = true;
    if (view.refusal === 'starting') await this.settle(signal);
    const final = (): boolean => [undefined, 'stopped', 'superseded'].includes(view.refusal);
    if (!final() || view.writer?.suspect) {
      await this.recheck(() => final() && !view.writer?.suspect, signal);
    }
    if (view.writer && !view.refusal) return view.writer;
    throw new WriterUnavailableError(view.shard, view.refusal ?? 'unreachable');
  }

  /**
   * What the server behind `session` is, given the gate it has just returned. It costs a round trip
   * only when the gate differs from the last one seen, and the view then learns of the change.
   */
  async identify(node: DatabaseNode, session: Session, gate: string | null): Promise<Observation> {
    if (node.state?.gate === gate) return node.observation;
    const askedAt = performance.now();
    const state = await readNodeState(session);
    const observation: Observation = state ? { kind: 'state', state } : { kind: 'not_installed' };
    this.view.observe(node, observation, askedAt);
    return observation;
  }

  observe(node: DatabaseNode, observation: Observation, askedAt: number): void {
    this.view.observe(node, observation, askedAt);
  }

  async afterProbe(node: DatabaseNode, session: Session, signal: AbortSignal): Promise<void> {
    if (!node.state) return;
    if (this.#keepWarm && node.listedAsWriter && !node.poolFenced) {
      node.writes.warm(node.reachable).catch(() => {});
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
      this.view.learn(retained);
    } catch (error) {
      if (this.#busFailing || this.#stopped.aborted) return;
      this.#busFailing = true;
      logger.warn({ shard, error: describeError(error) }, 'fence events are not being exchanged');
    }
  }
}
