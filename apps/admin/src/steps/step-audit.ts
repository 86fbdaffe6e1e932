import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Cluster, DeferralQueue } from '@probectl/ha-core';
import { JetStreamDeferralStore } from '@probectl/ha-core/nats';
import {
  appendAuditEvents,
  DEFAULT_TENANT,
  findTenant,
  type NewAuditEvent,
} from '@probectl/metadata';
import { Bus, LOGGER, ServiceConfig, type Logger } from '@probectl/service';

type StepEvent = Omit<NewAuditEvent, 'id' | 'tenant_id'>;

/** Audits the steps that are taken while a shard is closed. Their events follow once it is open. */
@Injectable()
export class StepAudit implements OnModuleInit, OnModuleDestroy {
  readonly #queues: Map<string, DeferralQueue<StepEvent>>;

  constructor(
    cluster: Cluster,
    bus: Bus,
    private readonly config: ServiceConfig,
    @Inject(LOGGER) logger: Logger,
  ) {
    const name = 'steps';
    this.#queues = new Map(
      cluster.shards.map((shard) => [
        shard.name,
        new DeferralQueue<StepEvent>(shard, {
          name,
          logger,
          store: bus.configured
            ? new JetStreamDeferralStore(bus.connection, {
                region: config.region,
                shard: shard.name,
                name,
              })
            : undefined,
          async append(tx, entries) {
            const tenant = await findTenant(tx, DEFAULT_TENANT);
            if (!tenant) return;
            await appendAuditEvents(
              tx,
              entries.map(({ id, event, deferredAt, deferredReason }) => ({
                ...event,
                id,
                tenant_id: tenant.id,
                deferred_at: deferredAt?.toISOString(),
                deferred_reason: deferredReason,
              })),
            );
          },
        }),
      ]),
    );
  }

  onModuleInit(): void {
    for (const queue of this.#queues.values()) queue.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.stop()));
  }

  async record(
    shard: string,
    step: string,
    operator: string,
    details: Record<string, unknown>,
  ): Promise<void> {
    await this.#queues.get(shard)?.record({
      at: new Date().toISOString(),
      action: `cluster.${step}`,
      actor: { type: 'operator', id: 'admin', name: operator },
      target: { type: 'shard', id: shard, name: shard },
      details,
      region: this.config.region,
    });
  }
}
