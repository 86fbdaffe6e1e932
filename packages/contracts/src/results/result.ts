import { z } from 'zod';
import { outcomeSchema, type Outcome } from './outcome.ts';

/** A result as users see it. */
export const resultSchema = z.object({
  check: z.string(),
  location: z.string(),
  agent: z.string(),
  scheduled_at: z.iso.datetime(),
  ok: z.boolean().describe('True when the state is up or degraded'),
  ...outcomeSchema.shape,
});
export type Result = z.output<typeof resultSchema>;

/** A result as an agent spools and sends it. */
export const reportedResultSchema = z.object({
  check_id: z.uuid(),
  check_revision: z.int().min(1),
  /** The start of the slot, in Unix milliseconds. */
  slot_ms: z.int().min(0).max(8.64e15),
  outcome: outcomeSchema,
});
export type ReportedResult = z.output<typeof reportedResultSchema>;

/** Who reported. Ingest takes this from the agent's token, never from the batch. */
export const reporterSchema = z.object({
  agent_id: z.uuid(),
  agent: z.string(),
  location: z.string(),
});
export type Reporter = z.output<typeof reporterSchema>;

/** A result in a region's store. (check_id, agent_id, slot_ms) names it in every region. */
export const storedResultSchema = reportedResultSchema.extend(reporterSchema.shape);
export type StoredResult = z.output<typeof storedResultSchema>;

export function toResult(
  check: string,
  run: { location: string; agent: string; slot_ms: number; outcome: Outcome },
): Result {
  return {
    check,
    location: run.location,
    agent: run.agent,
    scheduled_at: new Date(run.slot_ms).toISOString(),
    ok: run.outcome.state === 'up' || run.outcome.state === 'degraded',
    ...run.outcome,
  };
}
