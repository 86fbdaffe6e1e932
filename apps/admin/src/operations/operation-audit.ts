import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { isOver, type Operation } from '@probectl/contracts';
import { Cluster, type Pass, type Shard } from '@probectl/ha-core';
import { appendAuditEvents, DEFAULT_TENANT, findTenant, isSchemaMissing } from '@probectl/metadata';
import { ServiceConfig } from '@probectl/service';
import { Keepers } from './keepers.ts';

const COLLECT_EVERY_MS = 5_000;

/**
 * Copies each operation's outcome from the keepers into the audit log. The event has the operation's
 * id, so it appears once, whoever asked for it and whichever admin died meanwhile.
 */
@Injectable()
export class OperationAudit implements OnApplicationBootstrap {
  /** By shard: the operations that this process knows the log to have. */
  readonly #recorded = new Map<string, Set<string>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly keepers: Keepers,
    private readonly config: ServiceConfig,
  ) {}

  onApplicationBootstrap(): void {
    for (const topology of this.keepers.shards) {
      const shard = this.cluster.shard(topology.name);
      shard.lease('operation-audit', { everyMs: COLLECT_EVERY_MS }, async (term) => {
        const operations = (await this.keepers.operations([topology])) ?? [];
        await this.record(shard, operations, term);
        const kept = new Set(operations.map(({ id }) => id));
        this.#recorded.set(shard.name, this.#recordedIn(shard).intersection(kept));
      });
    }
  }

  async record(
    shard: Shard,
    operations: readonly Operation[],
    writer: Pick<Pass, 'write'> = shard,
  ): Promise<void> {
    const due = operations.filter(
      (operation) => isSettled(operation) && !this.#recordedIn(shard).has(operation.id),
    );
    if (due.length === 0) return;
    const appended = await writer
      .write(
        async (tx) => {
          const tenant = await findTenant(tx, DEFAULT_TENANT);
          if (tenant)
            await appendAuditEvents(
              tx,
              due.map((operation) => this.#eventOf(operation, tenant.id)),
            );
          return tenant !== undefined;
        },
        { idempotent: true, hold: false },
      )
      .catch((error: unknown) => (isSchemaMissing(error) ? false : Promise.reject(error)));
    if (appended)
      this.#recorded.set(
        shard.name,
        this.#recordedIn(shard).union(new Set(due.map(({ id }) => id))),
      );
  }

  #recordedIn(shard: Shard): Set<string> {
    return this.#recorded.get(shard.name) ?? new Set();
  }

  #eventOf(
    operation: Operation,
    tenantId: string,
  ): Parameters<typeof appendAuditEvents>[1][number] {
    const {
      id,
      kind,
      shard,
      actor,
      started_at,
      state,
      from,
      to,
      from_epoch,
      epoch,
      pause_ms,
      error,
      warnings,
    } = operation;
    return {
      id,
      tenant_id: tenantId,
      at: started_at,
      action: `cluster.${operation.restored_to ? 'restore' : kind}`,
      actor: { ...actor, id: actor.type === 'system' ? 'keeper' : 'admin' },
      target: { type: 'shard', id: shard, name: shard },
      details: {
        state,
        from,
        to,
        from_epoch,
        epoch,
        pause_ms,
        error,
        warnings,
        loss: operation.loss,
        restored_to: operation.restored_to,
        saved_to: operation.saved_to,
        isolation: operation.isolation,
      },
      region: this.config.region,
    };
  }
}

/** The log is append-only, and `superseded` may yet turn out to have been the operation's own promotion. */
function isSettled(operation: Operation): boolean {
  return (
    isOver(operation) && (operation.state !== 'superseded' || operation.finished_at !== undefined)
  );
}
