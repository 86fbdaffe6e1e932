import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  failoverOrderReplySchema,
  regionOfNode,
  reportsOf,
  type FailoverOrder,
  type FailoverReply,
  type FailoverRequest,
  type Operation,
  type TopologyShard,
} from '@probectl/contracts';
import { Cluster } from '@probectl/ha-core';
import { ProblemError, ServiceConfig } from '@probectl/service';
import { Keepers } from '../operations/keepers.ts';
import { OperationAudit } from '../operations/operation-audit.ts';
import { StepsService } from '../steps/steps.service.ts';
import { describePlan, planFailover, type FailoverPlan } from './plan-failover.ts';
import { FailoverRun, type FailoverPorts } from './run-failover.ts';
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
  ) {}

  /** It goes on if the caller leaves. */
  async failover(request: FailoverRequest): Promise<FailoverReply> {
    const shard = this.keepers.managed(request.shard);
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
      residency: this.config.residency,
    });
    if (this.#running.has(shard.name)) {
      refusals.push({
        check: 'operation',
        problem: 'a failover is running now',
        fix: 'Wait for it: `probectl cluster operations`.',
      });
    }
    const reply: FailoverReply = {
      shard: shard.name,
      nodes: sight.answers.map((answer) => ({ name: answer.node, seen: describeAnswer(answer) })),
      loss: plan?.loss,
      actions: plan ? describePlan(shard, plan) : [],
      refusals,
    };
    if (!plan || refusals.length > 0 || request.dry_run) return reply;

    const record = plan.resumes
      ? { ...plan.resumes, loss: plan.loss }
      : newOperation(shard, sight, plan, request);
    return { ...reply, operation: await this.carryOut(shard, sight, plan, record) };
  }

  async carryOut(
    shard: TopologyShard,
    sight: Sight,
    plan: FailoverPlan,
    record: Operation,
  ): Promise<Operation> {
    if (this.#running.has(shard.name))
      throw new ProblemError(409, 'operation_running', 'A failover or a restore is running now.');
    this.#running.add(shard.name);
    const keepers = reportsOf(sight.answers).map(({ node }) => node);
    const operation = await new FailoverRun(record, plan, keepers, this.#ports(shard))
      .run()
      .finally(() => this.#running.delete(shard.name));
    // Besides, this write has admin find the new term, and so announce it. The leased loop makes up for a failure.
    await this.audit.record(this.cluster.shard(shard.name), [operation]).catch(() => {});
    return operation;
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
    followers: [...plan.standbys],
    guard_is_needed: false,
    failover_slots: [],
    warnings: [],
    timeout_ms: 0,
    state: 'running',
    pinned: false,
    loss: plan.loss,
    isolation: plan.attested.length > 0 ? 'attested' : 'keeper',
    supersedes: [...new Set(sight.terms.flatMap(({ id, ancestors }) => [id, ...ancestors]))],
    started_at: new Date().toISOString(),
    steps: [],
  };
}
