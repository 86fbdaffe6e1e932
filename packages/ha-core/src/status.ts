/** What `/readyz` shows, in its own spelling. Whatever is unknown is absent or null, never 0. */
import type { Refusal } from './errors.ts';
import type { Role } from './fence/verdict.ts';
import type { DatabaseNode } from './probing/database-node.ts';
import type { ShardView } from './probing/shard-view.ts';

export interface ShardStatus {
  readonly writer: {
    readonly role: Role;
    readonly epoch?: number;
    readonly writer_region?: string;
  };
  /** Null without a read URL. */
  readonly reader: {
    readonly role: Role;
    readonly epoch?: number;
    readonly lag_seconds?: number;
  } | null;
  readonly reads_usable: boolean;
  readonly writes_usable: boolean;
  readonly writes_reason: Refusal | null;
  readonly highest_epoch: number | null;
  readonly pool_fenced: boolean;
}

export interface NodeStatus {
  readonly address: string;
  readonly role: Role;
  /** Why it cannot be written to. */
  readonly reason?: Refusal;
  readonly error?: string;
  readonly epoch?: number;
  readonly timeline?: number;
  readonly lag_seconds?: number;
}

export function nodeStatus({ endpoint, verdict, observation, state }: DatabaseNode): NodeStatus {
  const lagSeconds = verdict.role === 'reader' ? state?.lagSeconds : undefined;
  return {
    address: endpoint.address,
    role: verdict.role,
    reason: verdict.refusal,
    error: observation.kind === 'unreachable' ? observation.error : undefined,
    epoch: state?.term.epoch,
    timeline: state?.timeline,
    lag_seconds: lagSeconds === undefined ? undefined : Math.ceil(lagSeconds * 1_000) / 1_000,
  };
}

export function shardStatus(view: ShardView): ShardStatus {
  const { writer, ownHeads } = view;
  const replica =
    view.readers.replica.find(({ local }) => local) ?? view.nodes.find(({ local }) => local);
  const reader = replica && nodeStatus(replica);
  return {
    writer: {
      role: writer?.verdict.role ?? 'unknown',
      epoch: writer?.state?.term.epoch,
      writer_region: writer?.state?.writerRegion,
    },
    reader: reader
      ? { role: reader.role, epoch: reader.epoch, lag_seconds: reader.lag_seconds }
      : null,
    reads_usable: view.readers.writer.length > 0,
    writes_usable: view.refusal === undefined,
    writes_reason: view.refusal ?? null,
    highest_epoch: ownHeads.length > 0 ? Math.max(...ownHeads.map(({ epoch }) => epoch)) : null,
    pool_fenced: writer?.poolFenced ?? false,
  };
}
