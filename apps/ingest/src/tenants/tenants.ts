import { setMaxListeners } from 'node:events';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Shard } from '@probectl/ha-core';
import { LOGGER, type Logger } from '@probectl/service';
import { LRUCache } from 'lru-cache';
import { TenantWatch } from './tenant-watch.ts';

const MAX_TENANTS = 10_000;

/** One watch for each tenant, however many agents it has. */
@Injectable()
export class Tenants implements OnModuleDestroy {
  readonly #watches = new LRUCache<string, TenantWatch>({ max: MAX_TENANTS });
  readonly #stop = new AbortController();

  constructor(@Inject(LOGGER) private readonly logger: Logger) {
    setMaxListeners(0, this.#stop.signal);
  }

  of(shard: Shard, tenantId: string): TenantWatch {
    const key = `${shard.name}/${tenantId}`;
    let watch = this.#watches.get(key);
    if (!watch) {
      watch = new TenantWatch(shard, tenantId, this.logger, this.#stop.signal);
      this.#watches.set(key, watch);
    }
    return watch;
  }

  onModuleDestroy(): void {
    this.#stop.abort();
  }
}
