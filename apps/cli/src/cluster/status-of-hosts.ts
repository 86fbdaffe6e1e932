import type { ClusterStatus, NodeStatus } from '@probectl/contracts/core';
import { explainRefusal } from '@probectl/ha-core';
import { inspectHosts, type HostState } from '@probectl/ha-core/recovery';
import { CommandError, EXIT } from '../command/failure.ts';
import { oneLine } from '../terminal/text.ts';

const ROLES = { writer: 'primary', reader: 'standby', stale: 'stale', unknown: 'unknown' } as const;

/** `cluster status` from a database URL alone. It knows nothing of hosts that the URL does not list. */
export async function statusOfHosts(
  url: string,
  shard: string | undefined,
): Promise<ClusterStatus> {
  const hosts = await inspectHosts(url, shard);
  if (hosts.every(({ error }) => error)) {
    const lines = hosts.map(({ address, error }) => oneLine(`  ${address}: ${error}`));
    throw new CommandError(
      EXIT.unknown,
      'database_unavailable',
      ['No database answered:', ...lines].join('\n'),
    );
  }
  const states = hosts.flatMap(({ state }) => state ?? []);
  const primary = hosts.find(({ verdict }) => verdict.role === 'writer');
  const refusal = (primary ?? hosts.find(({ verdict }) => verdict.role === 'stale') ?? hosts[0])
    ?.verdict.refusal;
  return {
    region: 'here',
    observed_at: new Date().toISOString(),
    shards: [
      {
        name: shard ?? states[0]?.shard ?? 'unknown',
        managed: states.some(({ managed }) => managed),
        replication: states.some(({ synchronousStandbyNames }) => synchronousStandbyNames)
          ? 'sync'
          : 'async',
        epoch: states.length > 0 ? Math.max(...states.map(({ term }) => term.epoch)) : undefined,
        primary: primary?.address,
        writes_usable: refusal === undefined,
        writes_reason: refusal && explainRefusal(refusal),
        degraded: primary?.state?.synchronousOverride ? true : undefined,
        nodes: hosts.map(describeHost),
      },
    ],
  };
}

function describeHost({
  address,
  state,
  error,
  verdict: { role, refusal },
}: HostState): NodeStatus {
  return {
    name: address,
    role: ROLES[role],
    visible: error === undefined,
    epoch: state?.term.epoch,
    timeline: state?.timeline,
    lag_seconds: role === 'reader' ? state?.lagSeconds : undefined,
    problem: error ?? (refusal && refusal !== 'standby' ? explainRefusal(refusal) : undefined),
  };
}
