import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  failoverOrderReplySchema,
  regionOfNode,
  reportsOf,
  type FailoverOrder,
  type FailoverReply,
  type FailoverRequest,
  type JointFailoverReply,
  type JointFailoverRequest,
  type LeftShard,
  type Operation,
  type TopologyShard,
} from '@probectl/contracts';
import { Cluster, idsToSupersede } from '@probectl/ha-core';
import { ProblemError, ServiceConfig, ShardDirectory } from '@probectl/service';
import { LogicalFailovers } from '../logical/logical-failovers.ts';
import { Pairs } from '../logical/pairs.ts';
import { Keepers } from '../operations/keepers.ts';
import { OperationAudit } from '../operations/operation-audit.ts';
import { tryFence } from '../status/try-fence.ts';
import { StepsService } from '../steps/steps.service.ts';
import { expectedEpoch, whyLeftOut } from './choose-shards.ts';
import { describePlan, planFailover, type FailoverPlan } from './plan-failover.ts';
import { FailoverRun, type FailoverPorts } from './run-failover.ts';
import { failOverTogether, type FailoverSteps, type ShardFailover } from './shard-failover.ts';
import { describeAnswer, lookAt, type Sight } from './sight.ts';

/** Replay and catching up take as long as the backlog does; the rest should be quick. */
const ORDER_TIMEOUT_MS: Record<FailoverOrder['order'], number> = {
  record: 5_000,
  isolate: 15_000,
  detach: 120_000,
  install: 240_000,
  feed: 10_000,
  follow: 10_000,
  promote: 60_000,
  fence: 20_000,
  publish: 10_000,
};

@Injectable()
export class FailoverService {
  readonly #running = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly keepers: Keepers,
    private readonly steps: StepsService,
    private readonly audit: OperationAudit,
    private readonly config: ServiceConfig,
    private readonly directory: ShardDirectory,
    private readonly pairs: Pairs,
    private readonly logical: LogicalFailovers,
  ) {}

  /** It goes on if the caller leaves. */
  async failover(request: JointFailoverRequest): Promise<FailoverReply | JointFailoverReply> {
    const { shard, to, except, expect_epochs, dry_run } = request;
    for (const named of [...except, ...Object.keys(expect_epochs)]) {
      if (!this.directory.find(named)) this.keepers.oneShard(named);
    }
    if (!shard && !to.includes('/') && this.directory.all.length > 1) return this.#jointly(request);

    const name = this.keepers.oneShard(shard, to);
    if (except.includes(name))
      throw new ProblemError(400, 'invalid_request', '--except leaves no shard to fail over.');
    const { reply, steps } = await this.#plan(name, request);
    if (!steps || reply.refusals.length > 0 || dry_run) return reply;
    const [operation] = await this.#run(new Map([[name, steps]]));
    return { ...reply, operation };
  }

  /** For a restore, which is a failover with a plan of its own. */
  async carryOut(
    shard: TopologyShard,
    sight: Sight,
    plan: FailoverPlan,
    record: Operation,
  ): Promise<Operation> {
    const steps = this.#steps(shard, sight, plan, record);
    const [operation = record] = await this.#run(new Map([[shard.name, steps]]));
    return operation;
  }

  /** Every shard that needs it, or none. One that cannot be at the target holds up no other. */
  async #jointly(request: JointFailoverRequest): Promise<JointFailoverReply> {
    const { names, left } = this.#choose(request);
    const plans = await this.#planEach(names, request);
    const needy = plans.filter(({ reply: { shard, refusals } }) => {
      const healthy = refusals.find(({ check }) => check === 'healthy');
      if (healthy) left.push({ shard, reason: 'healthy', detail: healthy.problem });
      return !healthy;
    });
    const shards = needy.map(({ reply }) => reply);
    if (needy.length === 0) {
      const problem = `no shard needs a failover to ${request.to}`;
      const fix = 'Move a healthy primary with `probectl cluster switchover`.';
      return { shards, left, refusals: [{ check: 'healthy', problem, fix }] };
    }
    const ready = needy.flatMap(({ reply, steps }) =>
      steps && reply.refusals.length === 0 ? [[reply.shard, steps] as const] : [],
    );
    if (ready.length < needy.length || request.dry_run) return { shards, left, refusals: [] };
    const operations = await this.#run(new Map(ready));
    const done = shards.map((reply, index) => ({ ...reply, operation: operations[index] }));
    return { shards: done, left, refusals: [] };
  }

  #choose(request: JointFailoverRequest): { names: string[]; left: LeftShard[] } {
    const { regions } = this.config;
    const names: string[] = [];
    const left: LeftShard[] = [];
    for (const shard of this.directory.all) {
      const declared = this.keepers.topologyOf(shard.name) ?? this.pairs.find(shard.name);
      const nodes = declared?.nodes.map(({ name }) => name);
      const why = whyLeftOut(
        { ...shard, regions: shard.silo ? shard.regions : undefined, nodes },
        request,
      );
      if (why?.reason === 'unseen' && !request.leave_unseen) throw this.keepers.elsewhere(shard);
      if (why) left.push(why);
      else names.push(shard.name);
    }
    if (names.length === 0 && !regions.includes(request.to)) {
      const detail = `There is no region ${request.to}. Use one of: ${regions.join(', ')}.`;
      throw new ProblemError(400, 'invalid_request', detail);
    }
    return { names, left };
  }

  /** What stops one shard's plan is that shard's refusal, unless this admin can make none at all. */
  async #planEach(names: string[], request: JointFailoverRequest): Promise<ShardFailover[]> {
    const failures: ProblemError[] = [];
    const plans = await Promise.all(
      names.map((shard) =>
        this.#plan(shard, request).catch((error: unknown): ShardFailover => {
          if (!(error instanceof ProblemError)) throw error;
          failures.push(error);
          const problem = error.message.replace(/\.$/, '');
          const refusals = [
            { check: 'target', problem, fix: `Mend that, or add --except ${shard}.` },
          ];
          return { reply: { shard, nodes: [], actions: [], refusals } };
        }),
      ),
    );
    if (failures[0] && failures.length === names.length) throw failures[0];
    return plans;
  }

  async #plan(name: string, joint: JointFailoverRequest): Promise<ShardFailover> {
    const { epoch, refusal } = expectedEpoch(name, joint);
    const request = { ...joint, shard: name, expect_epoch: epoch };
    const pair = this.pairs.find(name);
    const { reply, steps } = await (pair
      ? this.logical.plan(pair, request)
      : this.#planPhysical(request));
    const refusals = [...reply.refusals, ...(refusal ? [refusal] : [])];
    if (this.#running.has(name)) {
      refusals.push({
        check: 'operation',
        problem: 'a failover is running now',
        fix: 'Wait for it: `probectl cluster operations`.',
      });
    }
    return { reply: { ...reply, refusals }, steps };
  }

  async #planPhysical(request: FailoverRequest): Promise<ShardFailover> {
    const shard = this.keepers.managed(request.shard, request.to);
    const wanted = this.keepers.nodesAt(shard, request.to);
    const askedAtMs = performance.now();
    const answers = await this.keepers.ask(shard);
    const sight = lookAt(
      answers,
      this.cluster.shard(shard.name).terms(),
      performance.now() - askedAtMs,
    );
    if (wanted.every((node) => sight.silent.includes(node))) {
      // A 5xx, so that the CLI asks the next admin, which may be on the other side of a partition.
      const detail = `No keeper of ${request.to} answers the admin in ${this.config.region}.`;
      throw new ProblemError(503, 'keeper_unavailable', detail, { retryAfterSeconds: 1 });
    }
    const { plan, refusals } = planFailover(shard, sight, {
      ...request,
      residency: this.keepers.residencyOf(shard.name),
    });
    const reply: FailoverReply = {
      shard: shard.name,
      nodes: sight.answers.map((answer) => ({ name: answer.node, seen: describeAnswer(answer) })),
      loss: plan?.loss,
      actions: plan ? describePlan(shard, plan) : [],
      refusals,
    };
    if (!plan) return { reply };
    const record = plan.resumes
      ? { ...plan.resumes, loss: plan.loss }
      : newOperation(shard, sight, plan, request);
    return { reply, steps: this.#steps(shard, sight, plan, record) };
  }

  #steps(shard: TopologyShard, sight: Sight, plan: FailoverPlan, record: Operation): FailoverSteps {
    const keepers = reportsOf(sight.answers).map(({ node }) => node);
    return new FailoverRun(record, plan, keepers, this.#ports(shard));
  }

  async #run(shards: ReadonlyMap<string, FailoverSteps>): Promise<Operation[]> {
    const names = [...shards.keys()];
    if (names.some((name) => this.#running.has(name)))
      throw new ProblemError(409, 'operation_running', 'A failover or a restore is running now.');
    for (const name of names) this.#running.add(name);
    const operations = await failOverTogether(shards).finally(() => {
      for (const name of names) this.#running.delete(name);
    });
    // Trying to write has admin find each new term, and so announce it.
    await Promise.all(names.map((name) => tryFence(this.cluster.shard(name))));
    // The leased loop makes up for a failure.
    await Promise.allSettled(
      operations.map((one) => this.audit.record(this.cluster.shard(one.shard), [one])),
    );
    return operations;
  }

  #ports(shard: TopologyShard): FailoverPorts {
    const step = { requested_by: 'failover', reason: '' };
    return {
      order: async (node, body) => {
        const timeoutMs = body.position ? ORDER_TIMEOUT_MS.detach : ORDER_TIMEOUT_MS[body.order];
        const reply = await this.keepers.post(
          shard,
          node,
          '/v1/failover',
          failoverOrderReplySchema,
          { body, timeoutMs },
        );
        if (reply.refused) throw new Error(reply.refused);
        return reply;
      },
      advanceSequences: (node, expect_epoch) =>
        this.steps.runOn(shard, node, { ...step, step: 'promote', expect_epoch }),
      verify: (node, expect_epoch) =>
        this.steps.runOn(shard, node, { ...step, step: 'verify', expect_epoch }),
    };
  }
}

export function newOperation(
  shard: TopologyShard,
  sight: Sight,
  plan: FailoverPlan,
  request: Pick<FailoverRequest, 'requested_by'>,
): Operation {
  const others =
    plan.isolate.find((node) => regionOfNode(node) !== regionOfNode(plan.target)) ??
    plan.isolate[0];
  return {
    id: randomUUID(),
    kind: 'failover',
    shard: shard.name,
    number: (sight.latest?.number ?? 0) + 1,
    revision: 0,
    actor: { type: 'operator', name: request.requested_by },
    from: others ?? sight.lastPrimary ?? plan.target,
    to: plan.target,
    from_epoch: sight.highestEpoch,
    from_term: sight.seen[0]?.term.id ?? '',
    followers: [...plan.followers],
    guard_is_needed: false,
    failover_slots: [],
    warnings: [],
    timeout_ms: 0,
    state: 'running',
    pinned: false,
    loss: plan.loss,
    isolation: plan.attested.length > 0 ? 'attested' : 'keeper',
    supersedes: idsToSupersede(sight.terms),
    started_at: new Date().toISOString(),
    steps: [],
  };
}
