import type { ClusterShardStatus, NodeStatus } from '@probectl/contracts';
import { explainRefusal, type NodeStatus as Host, type Shard } from '@probectl/ha-core';
import type { ServiceConfig } from '@probectl/service';

const ROLES = { writer: 'primary', reader: 'standby', stale: 'stale', unknown: 'unknown' } as const;

/** A shard as any service sees it, through the hosts in its database URLs. */
export function describeSeenShard(
  shard: Shard,
  refusal: string | undefined,
  config: ServiceConfig,
): ClusterShardStatus {
  const nodes = shard.nodes().map(describeHost);
  const degraded = shard.degraded();
  return {
    name: shard.name,
    managed: false,
    replication: config.replicationMode,
    epoch: shard.status().highest_epoch ?? undefined,
    primary: nodes.find(({ role }) => role === 'primary')?.name,
    writes_usable: refusal === undefined,
    writes_reason: refusal,
    degraded,
    degraded_reason: degraded
      ? `the connected standbys do not provide ${config.replicationMode} replication as configured`
      : undefined,
    rpo_seconds: shard.rpo().seconds,
    rpo_target_seconds: config.rpoTargetSeconds,
    nodes,
  };
}

function describeHost({
  address,
  role,
  reason,
  error,
  epoch,
  timeline,
  lag_seconds,
}: Host): NodeStatus {
  return {
    name: address,
    role: ROLES[role],
    visible: error === undefined && reason !== 'starting',
    epoch,
    timeline,
    lag_seconds,
    problem: error ?? (reason && reason !== 'standby' ? explainRefusal(reason) : undefined),
  };
}
