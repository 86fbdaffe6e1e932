import {
  synchronousPeers,
  currentPrimary,
  isOver,
  regionOfNode,
  type Operation,
  type OperationKind,
} from '@probectl/contracts';
import { EU1, EU2, shardOf, US1, US2 } from '../../plan/snapshots.fixture.ts';
import type { Order, OrderReply } from '../orders.ts';
import { Keeper } from './keeper.fixture.ts';
import { Postgres, type WalRecord } from './postgres.fixture.ts';
import { Scheduler } from './scheduler.fixture.ts';

export const NODES = [US1, US2, EU1, EU2];
const TIMEOUT_MS = 30_000;
const SETTLE_WITHIN_MS = 180_000;

/** It strikes when a step's boundary `at` is first reached, or `delayMs` later. */
export type Fault = { readonly at: string; readonly delayMs?: number } & (
  | {
      readonly kind: 'kill' | 'freeze';
      readonly node: string;
      readonly part: 'keeper' | 'postgres' | 'both';
      readonly forMs: number;
    }
  | { readonly kind: 'deadline' }
  /** Admin asks the primary again, under the same id or another. A slow peer makes preflight take `lookMs`. */
  | { readonly kind: 'repeated request' | 'rival request'; readonly lookMs?: number }
  /** These befall the next order sent. */
  | { readonly kind: 'lost reply' | 'late order' | 'duplicate order'; readonly forMs: number }
);

/** All that decides a run, so that `simulate` replays a failure from the scenario it printed. */
export interface Scenario {
  readonly seed: number;
  readonly kind: OperationKind;
  readonly to: string;
  readonly replication: 'sync' | 'async';
  readonly faults: readonly Fault[];
  /** A guard to take away, to show that the checks can fail. */
  readonly without?: 'the pin' | 'the durable refusal' | 'the durable decision';
}

export async function simulate(scenario: Scenario) {
  const world = new World(scenario);
  await world.run();
  return world;
}

/** Four nodes in two regions, their network, their writers, and what must hold of them. */
export class World {
  readonly scenario: Scenario;
  readonly scheduler: Scheduler;
  readonly shard: ReturnType<typeof shardOf>;
  readonly servers: Postgres[];
  /** Nodes whose PostgreSQL cannot start yet. */
  readonly broken = new Set<string>();
  readonly reached = new Set<string>();
  readonly violations = new Set<string>();
  readonly acknowledged: WalRecord[] = [];
  readonly #keepers = new Map<string, Keeper>();
  readonly #begun: Operation[] = [];
  readonly #networkFaults: Extract<Fault, { forMs: number }>[] = [];
  #calmAtMs = 0;
  #requests = 0;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.scheduler = new Scheduler(scenario.seed);
    this.shard = shardOf(NODES, scenario.replication);
    this.servers = NODES.map(
      (node) => new Postgres(this, node, node === US1 ? 'primary' : 'standby'),
    );
    for (const pg of this.servers) {
      const upstream = pg.node === US1 ? undefined : US1;
      const disk = { upstream, highestEpoch: 1, operations: new Map() };
      this.#keepers.set(pg.node, new Keeper(this, pg, disk));
    }
  }

  /** Each as the keeper that ran it has it. */
  get operations() {
    return this.#begun.map(({ id, from }) => this.keeper(from).ledger.get(id)!);
  }

  server(node: string) {
    return this.servers.find((pg) => pg.node === node)!;
  }

  keeper(node: string) {
    return this.#keepers.get(node)!;
  }

  async run() {
    await this.scheduler.advance(20);
    this.#request('request 0', this.scenario.to);
    let unsettled: string[];
    do {
      await this.scheduler.advance(700);
      unsettled = this.scheduler.nowMs > this.#calmAtMs ? this.#unsettled() : ['faults go on'];
      if (unsettled.length > 0) this.#write();
    } while (unsettled.length > 0 && this.scheduler.nowMs < SETTLE_WITHIN_MS);
    for (const problem of unsettled) this.violations.add(problem);

    const before = this.acknowledged.length;
    this.#write();
    await this.scheduler.advance(100);
    if (this.acknowledged.length < before + 2) this.violations.add('writes do not resume');
    for (const pg of this.servers) {
      const kept = new Set(pg.wal);
      const due = pg.role === 'primary' ? this.acknowledged : [];
      if (!due.every((record) => kept.has(record)))
        this.violations.add('an acknowledged write is lost');
    }
  }

  replicate() {
    for (const pg of this.servers) pg.fetch();
  }

  supervise(task: Promise<unknown>) {
    task.catch((error: Error) => this.violations.add(`a keeper crashed: ${error.message}`));
  }

  forgets(node: string, { state, from, to }: Operation) {
    const { without } = this.scenario;
    if (without === 'the durable decision') return node === from && state === 'decided';
    return without === 'the durable refusal' && node === to && state !== 'running';
  }

  begin(operation: Operation) {
    for (const { state, from_epoch } of this.operations) {
      if (from_epoch === operation.from_epoch && state !== 'rolled_back')
        this.violations.add(`an operation began beside one that is ${state}`);
    }
    this.#begun.push(operation);
  }

  reach(boundary: string) {
    if (this.reached.has(boundary)) return;
    this.reached.add(boundary);
    this.#write();
    for (const fault of this.scenario.faults) {
      if (fault.at !== boundary) continue;
      if (fault.delayMs) this.#later(fault.delayMs, () => this.#strike(fault));
      else this.#strike(fault);
    }
  }

  async send(from: Keeper, to: string, order: Order, operation: Operation, signal: AbortSignal) {
    const fault = this.#networkFaults.shift();
    const latencyMs =
      1 + this.scheduler.below(regionOfNode(to) === regionOfNode(from.node) ? 2 : 20);
    let outcome: OrderReply | Error | undefined;
    const deliver = (left: AbortSignal | undefined, answer: (reply: typeof outcome) => void) => {
      const { process, participant } = this.keeper(to);
      let answered = false;
      const end = (reply: OrderReply | Error) => {
        answered = true;
        this.scheduler.after(latencyMs, () => answer(reply));
      };
      process.run(
        () => void participant.obey(order, operation, left ?? process.timeout(1)).then(end, end),
      );
      this.scheduler.watch(() => {
        if (!answered && !process.alive) end(new Error('its keeper does not answer'));
        return answered;
      });
    };
    const failed = new Error('the connection failed');
    if (fault && fault.kind !== 'lost reply')
      this.#later(fault.forMs, () => deliver(undefined, () => {}));
    if (fault?.kind === 'late order') outcome = failed;
    else {
      this.scheduler.after(latencyMs, () =>
        deliver(signal, (reply) => {
          if (fault?.kind !== 'lost reply') outcome = reply;
          else this.scheduler.after(fault.forMs, () => (outcome = failed));
        }),
      );
    }
    await from.process.until(() => outcome, signal);
    if (outcome instanceof Error) throw outcome;
    return outcome!;
  }

  #later(ms: number, run: () => void) {
    this.#calmAtMs = Math.max(this.#calmAtMs, this.scheduler.nowMs + ms + 100);
    this.scheduler.after(ms, run);
  }

  #request(id: string, to?: string, lookMs = 2) {
    const awake = [...this.#keepers.values()].filter(({ process: p }) => p.alive && !p.frozen);
    const primary = currentPrimary(awake.map((keeper) => keeper.report()));
    if (!primary) return;
    const keeper = this.keeper(primary.node);
    const request = {
      id,
      to,
      kind: this.scenario.kind,
      timeout_ms: TIMEOUT_MS,
      dry_run: false,
      drop_logical_slots: false,
      actor: { type: 'operator', name: 'admin' } as const,
    };
    this.#later(lookMs, () => {});
    this.supervise(keeper.request(request, lookMs));
  }

  #strike(fault: Fault) {
    switch (fault.kind) {
      case 'deadline':
        return this.keeper(US1).process.timeouts.get(TIMEOUT_MS)?.();
      case 'repeated request':
        return this.#request('request 0', this.scenario.to, fault.lookMs);
      case 'rival request':
        return this.#request(`request ${++this.#requests}`, undefined, fault.lookMs);
      case 'kill':
      case 'freeze':
        if (fault.part !== 'keeper') this.#strikeServer(fault.kind, fault.node, fault.forMs);
        if (fault.part !== 'postgres') this.#strikeKeeper(fault.kind, fault.node, fault.forMs);
        return;
      default:
        this.#networkFaults.push(fault);
    }
  }

  #strikeServer(kind: 'kill' | 'freeze', node: string, forMs: number) {
    const pg = this.server(node);
    if (kind === 'kill') {
      pg.kill();
      this.broken.add(node);
      return this.#later(forMs, () => this.broken.delete(node));
    }
    pg.frozen = pg.run !== undefined;
    this.#later(forMs, () => {
      pg.frozen = false;
      this.replicate();
    });
  }

  #strikeKeeper(kind: 'kill' | 'freeze', node: string, forMs: number) {
    const { process, pg, disk } = this.keeper(node);
    if (!process.alive) return;
    if (kind === 'kill') {
      process.alive = false;
      return this.#later(forMs, () => this.#keepers.set(node, new Keeper(this, pg, disk)));
    }
    process.frozen = true;
    this.#later(forMs, () => (process.frozen = false));
  }

  /** On every primary: a service behind the fence, and a session that overrides read-only. */
  #write() {
    for (const pg of this.servers) {
      if (!pg.live || pg.role !== 'primary') continue;
      const { mode, term } = pg.fence;
      const run = pg.run!;
      if (
        mode === 'open' &&
        term.timeline === pg.timeline &&
        !pg.settings.readOnly &&
        !run.barred
      ) {
        run.writers += 1;
        pg.commit(undefined, (record) => {
          run.writers -= 1;
          this.#acknowledge(pg, record, true);
        });
      }
      pg.commit(undefined, (record) => this.#acknowledge(pg, record, false));
    }
  }

  #acknowledge(pg: Postgres, record: WalRecord, fenced: boolean) {
    const isFar = ({ node }: Postgres) => regionOfNode(node) !== regionOfNode(pg.node);
    const needsFarCopy = fenced && this.scenario.replication === 'sync';
    if (needsFarCopy && !this.servers.some((other) => isFar(other) && other.wal.includes(record)))
      this.violations.add('a write was acknowledged with no copy in another region');
    if (record.timeline < (this.acknowledged.at(-1)?.timeline ?? 0))
      this.violations.add('two nodes acknowledge writes');
    this.acknowledged.push(record);
  }

  #unsettled() {
    const [primary, another] = this.servers.filter(({ role }) => role === 'primary');
    if (!primary || another) return ['there is not exactly one primary'];
    const { operations } = this;
    const { fence, settings } = primary;
    const switched = operations.filter(({ state }) => state === 'switched');
    const disagrees = ({ ledger }: Keeper, own: Operation) => {
      const copy = ledger.get(own.id);
      // Peers pass on only their latest operation, so an earlier copy may stay behind.
      if (own !== operations.at(-1)) return copy && isOver(copy) && copy.state !== own.state;
      return copy?.state !== own.state || copy.finished_at !== own.finished_at;
    };
    return [
      (settings.readOnly || fence.mode !== 'open') && 'the primary is closed',
      fence.switchingTo && 'the notice is left in cluster_state',
      settings.synchronous.join() !== synchronousPeers(this.shard, primary.node).join() &&
        'the synchronous set is not the usual one',
      primary.standbys.length < NODES.length - 1 && 'a standby does not follow the primary',
      operations.length === 0 && 'no operation began',
      ...operations.map(({ state, finished_at }) => !finished_at && `${state}, and never finished`),
      (primary.node !== (switched.at(-1)?.to ?? US1) || fence.term.epoch !== 1 + switched.length) &&
        'the records do not say what happened',
      operations.some((own) => NODES.some((node) => disagrees(this.keeper(node), own))) &&
        'the records disagree',
    ].filter((problem) => typeof problem === 'string');
  }
}
