import type { ReplicationMode } from '@probectl/contracts';
import type { NatsAddress } from './urls.ts';

export interface ShardConfig {
  readonly name: string;
  readonly url: string;
  readonly readUrl?: string;
  readonly directUrl?: string;
}

/** The settings that every service has. A class, so that it can be injected by type. */
export abstract class ServiceConfig {
  abstract readonly listen: { readonly host: string; readonly port: number };
  abstract readonly logLevel: string;
  abstract readonly region: string;
  abstract readonly regions: string[];
  abstract readonly residency: string | undefined;
  abstract readonly replicationMode: ReplicationMode;
  abstract readonly rpoTargetSeconds: number;
  abstract readonly rtoTargetSeconds: number;
  abstract readonly fenceMode: 'follow' | 'pinned';
  abstract readonly drPrefixes: string[];
  abstract readonly tuning: Readonly<
    Record<'poolSize' | 'bufferRequests' | 'bufferBytes' | 'bufferTimeoutMs', number>
  >;
  abstract readonly shards: ShardConfig[];
  abstract readonly nats: NatsAddress | undefined;
}
