/**
 * What agents and ingest say to each other, under the agent's bearer token. Adjacent versions run
 * together, so every object here ignores fields it does not know.
 */
import { z } from 'zod';
import { LIMITS } from '../limits.ts';

/**
 * `GET ?epoch=E&revision=R&wait=SECONDS`. Ingest answers 200 as soon as it has a version later than
 * the one named, or 204 after the wait; so a region whose replica is behind never undoes a change.
 */
export const ASSIGNMENTS_PATH = '/v1/agent/assignments';
/** `POST` a batch. 202 means that the region's JetStream has every result not listed as rejected. */
export const RESULTS_PATH = '/v1/agent/results';

/** The shard's epoch comes first, since a failover can take the revision back. */
export const configVersionSchema = z.object({ epoch: z.int().min(0), revision: z.int().min(0) });
export type ConfigVersion = z.output<typeof configVersionSchema>;

export function isLaterVersion(version: ConfigVersion, than: ConfigVersion): boolean {
  return version.epoch === than.epoch
    ? version.revision > than.revision
    : version.epoch > than.epoch;
}

export const assignmentsQuerySchema = z.object({
  epoch: z.coerce.number().int().min(0).default(0),
  revision: z.coerce.number().int().min(0).default(0),
  wait: z.coerce.number().min(0).max(LIMITS.assignmentsWaitSeconds).default(0),
});

export const assignmentSchema = z.object({
  id: z.uuid(),
  revision: z.int().min(1),
  interval_ms: z.int().min(1_000),
  /** A `Check`. An agent too old to understand all of it reports `unknown` rather than guess. */
  check: z.unknown(),
});
export type Assignment = z.output<typeof assignmentSchema>;

export const assignmentsSchema = z.object({
  agent: z.object({ id: z.uuid(), name: z.string(), location: z.string() }),
  version: configVersionSchema,
  checks: z.array(assignmentSchema),
});
export type Assignments = z.output<typeof assignmentsSchema>;

export const batchSchema = z.object({
  /** Each a `ReportedResult`, judged singly so that a bad one never blocks the rest. */
  results: z.array(z.unknown()).min(1).max(LIMITS.resultsPerBatch),
});

export const batchReceiptSchema = z.object({
  accepted: z.int(),
  /** Refused for good: the agent does not send these again. */
  rejected: z.array(z.object({ index: z.int(), code: z.string(), message: z.string() })),
});
export type BatchReceipt = z.output<typeof batchReceiptSchema>;
