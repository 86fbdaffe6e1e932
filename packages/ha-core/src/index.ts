export { Cluster, type ClusterHealth } from './cluster.ts';
export { parseHostList } from './connections/host-list.ts';
export type { Queryable } from './connections/session.ts';
export { DeferralQueue, type DeferralOptions, type Deferred } from './deferral/deferral-queue.ts';
export type { DeferralStore } from './deferral/deferral-store.ts';
export {
  DatabaseUnavailableError,
  explainRefusal,
  HaError,
  WriteOutcomeUnknownError,
  WriterUnavailableError,
  type Refusal,
} from './errors.ts';
export { installFence } from './fence/install.ts';
export { readNodeState, type NodeState } from './fence/node-state.ts';
export { fenceSql, type FenceOptions } from './fence/schema.ts';
export { parseSynchronousSet } from './fence/synchronous-set.ts';
export type { TermBus } from './fence/term-bus.ts';
export { covers, idsToSupersede, type Term } from './fence/term.ts';
export type { Role } from './fence/verdict.ts';
export type { Lease, LeaseTerm } from './leases/lease.ts';
export { standbySchemaVersion } from './logical/record.ts';
export type { Logger } from './logger.ts';
export type { ClusterOptions, ShardOptions, Tuning } from './options.ts';
export type { Rpo } from './rpo/rpo.ts';
export { Shard } from './shard.ts';
export type { NodeStatus, ShardStatus } from './status.ts';
export type { Pass } from './transactions/pass.ts';
export type { ReadOptions } from './transactions/reader.ts';
export type { QueryOptions, Transaction } from './transactions/transaction.ts';
export type { WriteOptions } from './transactions/writer.ts';
