import { withDefaults, type ClusterOptions, type Settings } from './options.ts';
import { Shard } from './shard.ts';
import type { ShardStatus } from './status.ts';

/** The `cluster` entry of `/readyz`: the first shard's status, and with several, every one's. */
export interface ClusterHealth extends ShardStatus {
  readonly topology: {
    readonly region: string;
    readonly regions: readonly string[];
    readonly residency: string | null;
    readonly replication_mode: 'sync' | 'async';
    readonly rpo_target_seconds: number;
    readonly rto_target_seconds: number;
  };
  readonly shards?: Record<string, ShardStatus>;
}

/** A process's shards. They share settings and nothing else: none ever waits for another. */
export class Cluster {
  readonly region: string;
  readonly shards: readonly Shard[];
  readonly #first: Shard;
  readonly #settings: Settings;
  #started = false;

  constructor(options: ClusterOptions) {
    const settings = withDefaults(options);
    let superseded = false;
    const onSuperseded = (): void => {
      if (!superseded) queueMicrotask(settings.onSuperseded);
      superseded = true;
    };
    this.region = settings.region;
    this.#settings = settings;
    this.shards = options.shards.map((shard) => new Shard(shard, { ...settings, onSuperseded }));
    const [first] = this.shards;
    if (!first || new Set(this.shards.map(({ name }) => name)).size < this.shards.length) {
      throw new TypeError('A cluster needs at least one shard, each with a name of its own.');
    }
    this.#first = first;
  }

  /** The shard of that name; by default, the first. */
  shard(name?: string): Shard {
    const shard = name === undefined ? this.#first : this.shards.find((one) => one.name === name);
    if (!shard) throw new RangeError(`No shard named "${name}" is configured.`);
    return shard;
  }

  /** Starts probing, and returns at once. A shard stays closed to writes until it has answered. */
  start(): void {
    if (this.#started) return;
    this.#started = true;
    for (const shard of this.shards) shard.start();
  }

  /** Hands over leases and ends every connection, within seconds whatever the network does. */
  async stop(): Promise<void> {
    await Promise.all(this.shards.map((shard) => shard.stop()));
  }

  health(): ClusterHealth {
    const settings = this.#settings;
    return {
      topology: {
        region: settings.region,
        regions: settings.regions,
        residency: settings.residency,
        replication_mode: settings.replicationMode,
        rpo_target_seconds: settings.rpoTargetSeconds,
        rto_target_seconds: settings.rtoTargetSeconds,
      },
      ...this.#first.status(),
      ...(this.shards.length > 1 && {
        shards: Object.fromEntries(this.shards.map((shard) => [shard.name, shard.status()])),
      }),
    };
  }
}
