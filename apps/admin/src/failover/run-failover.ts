/**
 * The order is the safety argument: nothing is promoted until the old primary is isolated and the
 * survivors are at rest, and nothing is written until the new one is fenced and verified. Every step
 * can be repeated, so a failover that was interrupted is simply run again.
 */
import {
  attemptStep,
  lsnToBytes,
  type FailoverOrder,
  type FailoverOrderReply,
  type Operation,
  type StepResult,
} from '@probectl/contracts';
import type { FailoverPlan } from './plan-failover.ts';
import type { FailoverSteps } from './shard-failover.ts';

export interface FailoverPorts {
  /** Throws if the keeper refuses or does not answer. */
  order(node: string, order: FailoverOrder): Promise<FailoverOrderReply>;
  advanceSequences(node: string, epoch: number): Promise<StepResult>;
  verify(node: string, epoch: number): Promise<StepResult>;
}

type Details = Pick<FailoverOrder, 'upstream' | 'position' | 'standbys'>;

export class FailoverRun implements FailoverSteps {
  #operation: Operation;
  readonly #plan: FailoverPlan;
  readonly #keepers: readonly string[];
  readonly #ports: FailoverPorts;
  #recorded = false;
  /** Whether an earlier run got as far as opening the shard. */
  #open = false;

  /** `keepers` are all that answer. */
  constructor(
    operation: Operation,
    plan: FailoverPlan,
    keepers: readonly string[],
    ports: FailoverPorts,
  ) {
    this.#operation = operation;
    this.#plan = plan;
    this.#keepers = keepers.toSorted();
    this.#ports = ports;
  }

  async fence(): Promise<void> {
    const { target, promotes, isolate, followers } = this.#plan;
    this.#update({ error: undefined });
    // One by one, in one order, so that of two failovers only one gets past the first keeper.
    await this.#step('record', undefined, async () => {
      for (const node of this.#keepers) await this.#order(node, 'record');
    });
    this.#recorded = true;
    await Promise.all(
      isolate.map((node) => this.#step('isolate', node, () => this.#order(node, 'isolate'))),
    );
    if (promotes) await this.#levelSurvivors();
    if (this.#plan.restores) await this.#install(this.#plan.restores.detach);
    await this.#order(target, 'feed');
    const attached = (await Promise.all(followers.map((node) => this.#attach(node)))).flat();
    this.#requirePlannedDurability(attached);

    this.#update({ state: 'decided' });
    await Promise.allSettled(this.#keepers.map((node) => this.#order(node, 'record')));
    await this.#step('promote', target, () => this.#order(target, 'promote'));
    const {
      epoch = 0,
      degraded,
      published,
    } = await this.#step('fence', target, () =>
      this.#order(target, 'fence', { standbys: attached }),
    );
    this.#update({
      epoch,
      warnings: degraded
        ? ['durability is degraded until the missing standbys have caught up']
        : [],
    });
    this.#open = published ?? false;
    if (this.#open) return;
    await this.#step('sequences', target, () =>
      this.#ports.advanceSequences(target, epoch).then(requirePassed),
    );
  }

  async verify(): Promise<void> {
    const { target } = this.#plan;
    if (this.#open) return;
    await this.#step('verify', target, () =>
      this.#ports.verify(target, this.#operation.epoch ?? 0).then(requirePassed),
    );
  }

  async publish(): Promise<void> {
    const { target } = this.#plan;
    await this.#step('publish', target, () => this.#order(target, 'publish'));
  }

  /** Gives the record, which has the `error` and is not over if a step failed. */
  async end(error?: string): Promise<Operation> {
    const finished_at = new Date().toISOString();
    this.#update(error === undefined ? { state: 'switched', finished_at } : { error });
    // One that lost the race must not take the keepers that the winner has yet to reach.
    if (this.#recorded)
      await Promise.allSettled(this.#keepers.map((node) => this.#order(node, 'record')));
    return this.#operation;
  }

  /** Detach first: no standby may try to stream from the restored data before it has rejoined. */
  async #install(standbys: readonly string[]): Promise<void> {
    const { target } = this.#plan;
    await Promise.all(
      standbys.map((node) => this.#step('detach', node, () => this.#order(node, 'detach'))),
    );
    const { saved_to } = await this.#step('install', target, () => this.#order(target, 'install'));
    this.#update({ saved_to });
  }

  /** Detach first, then read: a position sampled while WAL still arrives proves nothing. */
  async #levelSurvivors(): Promise<void> {
    const { target, standbys } = this.#plan;
    const atRest = await Promise.all(
      [target, ...standbys].map(async (node) => {
        const { epoch = 0, position = '0/0' } = await this.#step('detach', node, () =>
          this.#order(node, 'detach'),
        );
        return { node, epoch, position };
      }),
    );
    const [best] = atRest.sort(
      (a, b) => b.epoch - a.epoch || Number(lsnToBytes(b.position) - lsnToBytes(a.position)),
    );
    if (!best || best.node === target) return;
    await this.#step('catch up', best.node, async () => {
      await this.#order(best.node, 'feed');
      await this.#order(target, 'follow', { upstream: best.node, position: best.position });
      await this.#order(target, 'detach');
    });
  }

  /** The operator agreed to the plan's durability. Running again is their consent to less. */
  #requirePlannedDurability(attached: readonly string[]): void {
    const { confirming = [], resumes } = this.#plan;
    if (resumes || confirming.length === 0 || confirming.some((node) => attached.includes(node)))
      return;
    throw new Error(
      `${confirming.join(' and ')} did not attach; run again, it goes on with less durability if need be`,
    );
  }

  /** A standby that cannot follow is left out of the synchronous set, rather than holding everything up. */
  #attach(node: string): Promise<string[]> {
    return this.#step('attach', node, () => this.#order(node, 'follow')).then(
      () => [node],
      () => [],
    );
  }

  #order(
    node: string,
    order: FailoverOrder['order'],
    details?: Details,
  ): Promise<FailoverOrderReply> {
    return this.#ports.order(node, { order, operation: this.#operation, ...details });
  }

  async #step<T>(name: string, node: string | undefined, task: () => Promise<T>): Promise<T> {
    const [started_at, startedAtMs] = [new Date().toISOString(), performance.now()];
    const end = (error?: string): void => {
      const duration_ms = Math.round((performance.now() - startedAtMs) * 10) / 10;
      this.#update({
        steps: [
          ...this.#operation.steps.slice(-MAX_STEPS),
          { name, node, started_at, duration_ms, error },
        ],
      });
    };
    return attemptStep({ name, node }, task, end);
  }

  #update(change: Partial<Operation>): void {
    this.#operation = { ...this.#operation, ...change, revision: this.#operation.revision + 1 };
  }
}

/** However often it is resumed. */
const MAX_STEPS = 200;

function requirePassed({ refused, findings = [] }: StepResult): void {
  const failures = [
    refused ?? [],
    findings.filter(({ ok }) => !ok).map(({ check, detail }) => `${check}: ${detail}`),
  ].flat();
  if (failures.length > 0) throw new Error(failures.join('; '));
}
