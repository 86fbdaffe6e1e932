import type { Check } from '@probectl/contracts';

/** One version of a check. */
export interface CheckVersion {
  readonly id: string;
  readonly spec: Check;
  readonly revision: number;
  /** The revision that last changed what is probed or expected. Results from before it are void. */
  readonly probeRevision: number;
}

export interface StoredCheck extends CheckVersion {
  readonly name: string;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

export const CHECK_COLUMNS = [
  'id',
  'name',
  'spec',
  'revision',
  'probe_revision as probeRevision',
  'created_at as createdAt',
  'updated_at as updatedAt',
] as const;
