import { z } from 'zod';

export const stateSchema = z.enum(['up', 'degraded', 'down', 'unknown']);
export type State = z.output<typeof stateSchema>;

export const OUTCOME_LIMITS = { messageLength: 1_000, answers: 64, answerLength: 1_024 } as const;

export const reasonSchema = z.object({
  code: z.string().regex(/^[a-z][a-z0-9_]{0,63}$/),
  message: z.string().max(OUTCOME_LIMITS.messageLength),
});
export type Reason = z.output<typeof reasonSchema>;

const elapsedMs = z.number().min(0).max(86_400_000);

/** Milliseconds in each phase that was reached, summed over redirects. */
export const timingsSchema = z
  .object({
    dns_ms: elapsedMs,
    connect_ms: elapsedMs,
    tls_ms: elapsedMs,
    first_byte_ms: elapsedMs,
    transfer_ms: elapsedMs,
  })
  .partial();
export type Timings = z.output<typeof timingsSchema>;

/** What one probe found. `unknown` means that we could not ask, and says nothing of the target. */
export const outcomeSchema = z.object({
  state: stateSchema,
  duration_ms: elapsedMs,
  timings: timingsSchema,
  status: z.int().min(0).max(999).optional(),
  answers: z
    .array(z.string().max(OUTCOME_LIMITS.answerLength))
    .max(OUTCOME_LIMITS.answers)
    .optional(),
  cert_expires_at: z.iso.datetime().optional(),
  error: reasonSchema.optional().describe('Why it is down or unknown'),
  warning: reasonSchema.optional().describe('Why it is degraded'),
});
export type Outcome = z.output<typeof outcomeSchema>;
