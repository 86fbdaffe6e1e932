import { Injectable } from '@nestjs/common';
import {
  ASK_TIMEOUT_MS,
  askKeeper,
  byAge,
  callKeeper,
  currentPrimary,
  furtherOf,
  operationListSchema,
  operationReplySchema,
  reportsOf,
  type KeeperRequest,
  type Operation,
  type OperationReply,
  type TopologyShard,
} from '@probectl/contracts';
import { ProblemError } from '@probectl/service';
import { AdminConfig } from '../admin-config.ts';

const REQUEST_TIMEOUT_MS = 10_000;

/** Admin keeps nothing: operations are run and recorded by keepers, so any admin can serve any. */
@Injectable()
export class Keepers {
  constructor(private readonly config: AdminConfig) {}

  get shards(): readonly TopologyShard[] {
    return this.config.keepers?.topology.shards ?? [];
  }

  /** Hands the request to the primary's keeper, whose one slot for an operation is the shard's lock. */
  async request(shard: TopologyShard, body: KeeperRequest): Promise<OperationReply> {
    const answers = await Promise.all(
      shard.nodes.map((node) => askKeeper(node, { shard: shard.name, token: this.#token })),
    );
    const reports = reportsOf(answers);
    const repeated = reports.find(({ operation }) => operation?.id === body.id)?.operation;
    if (repeated) return { outcome: 'started', operation: repeated };

    const primary = shard.nodes.find(({ name }) => name === currentPrimary(reports)?.node);
    if (!primary) {
      const problem = `no running primary of shard ${shard.name} is in sight, and a switchover needs one`;
      return {
        outcome: 'refused',
        failed: [{ check: 'primary', problem, fix: 'See `probectl cluster status`.' }],
      };
    }
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    return callKeeper(primary, '/v1/operations', operationReplySchema, {
      token: this.#token,
      body,
      signal,
    }).catch((cause: Error) => {
      const detail = `${primary.name}: ${cause.message}.${body.dry_run ? '' : ` Operation ${body.id} may have begun.`}`;
      throw new ProblemError(
        503,
        body.dry_run ? 'keeper_unavailable' : 'write_outcome_unknown',
        detail,
        { retryAfterSeconds: 1 },
      );
    });
  }

  /** Newest first, each as far advanced as any keeper knows it. Undefined if none answers. */
  async operations(
    shards: readonly TopologyShard[],
    id?: string,
  ): Promise<Operation[] | undefined> {
    const enough = new AbortController();
    const timeout = AbortSignal.timeout(ASK_TIMEOUT_MS);
    const options = { token: this.#token, signal: AbortSignal.any([enough.signal, timeout]) };
    const known = new Map<string, Operation>();
    const asked = await Promise.allSettled(
      shards
        .flatMap(({ nodes }) => nodes)
        .map(async (node) => {
          const { items } = await callKeeper(
            node,
            `/v1/operations?id=${id ?? ''}`,
            operationListSchema,
            options,
          );
          for (const copy of items) known.set(copy.id, furtherOf(copy, known.get(copy.id) ?? copy));
          // The keeper that runs it has every step, and a silent one should not hold up a live view.
          if (id && items[0]?.from === node.name) setTimeout(() => enough.abort(), 100);
        }),
    );
    if (asked.length > 0 && asked.every(({ status }) => status === 'rejected')) return undefined;
    return [...known.values()].sort((a, b) =>
      a.shard === b.shard ? byAge(b, a) : b.started_at.localeCompare(a.started_at),
    );
  }

  get #token(): string {
    return this.config.keepers?.token ?? '';
  }
}
