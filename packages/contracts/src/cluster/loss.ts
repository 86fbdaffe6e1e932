import { z } from 'zod';

/** Which acknowledged writes a failover would lose. */
export const lossSchema = z.object({
  kind: z.enum(['none', 'estimate', 'unknown']),
  why: z.string(),
  seconds: z.number().optional().describe('At most those of this many seconds before the failover'),
  bytes: z.number().optional().describe('About this much WAL'),
});
export type Loss = z.output<typeof lossSchema>;
