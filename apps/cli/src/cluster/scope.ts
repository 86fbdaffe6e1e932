import { slugSchema } from '@probectl/contracts/core';
import { checked } from '../command/checked.ts';
import { usageError } from '../command/failure.ts';

export interface ScopeOptions {
  readonly shard?: string;
  readonly expectEpoch?: readonly string[];
}

export interface Scope {
  readonly shard: string | undefined;
  /** By shard; under the key undefined, for any shard. */
  readonly epochs: ReadonlyMap<string | undefined, number>;
}

export function readScope({ shard, expectEpoch = [] }: ScopeOptions): Scope {
  const epochs = new Map<string | undefined, number>();
  for (const text of expectEpoch) {
    const [, name, digits] =
      /^(?:([a-z0-9-]+)=)?([1-9]\d{0,14})$/.exec(text.trim().toLowerCase()) ?? [];
    if (!digits) throw usageError('--expect-epoch must be an epoch such as 3, or SHARD=3');
    const epoch = Number(digits);
    if ((epochs.get(name) ?? epoch) !== epoch)
      throw usageError('--expect-epoch gives two epochs for one shard');
    epochs.set(name, epoch);
  }
  return { shard: checked('--shard', slugSchema.optional(), shard), epochs };
}

/** For a command that acts on one shard, which `SHARD=N` alone may name. */
export function oneShardOf({ shard, epochs }: Scope): { shard?: string; expect_epoch?: number } {
  const name = shard ?? (epochs.size === 1 ? [...epochs.keys()][0] : undefined);
  const expect_epoch = epochs.get(name) ?? epochs.get(undefined);
  if (epochs.size > 0 && (expect_epoch === undefined || (!name && epochs.size > 1))) {
    throw usageError('--expect-epoch gives no epoch for the shard; name that with --shard');
  }
  return { shard: name, expect_epoch };
}
