import { Cluster, type ClusterHealth } from '@probectl/ha-core';
import { Injectable } from '@nestjs/common';

/** For terminus. A service is up while it can read: losing the writer must not take it out of rotation. */
@Injectable()
export class HaHealthIndicator {
  constructor(private readonly cluster: Cluster) {}

  /** From what is already known; it never waits for a database. */
  check(): { cluster: { status: 'up' | 'down' } & ClusterHealth } {
    const up = this.cluster.shards.some((shard) => shard.status().reads_usable);
    return { cluster: { status: up ? 'up' : 'down', ...this.cluster.health() } };
  }
}
