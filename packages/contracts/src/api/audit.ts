import { z } from 'zod';

export const auditEventSchema = z.object({
  id: z.uuid(),
  at: z.iso.datetime().describe('When it happened, even if it was recorded later'),
  action: z.string().describe('Such as check.create or access.read.audit'),
  actor: z.object({
    type: z.enum(['token', 'operator', 'system']),
    id: z.string(),
    name: z.string(),
  }),
  target: z.object({ type: z.string(), id: z.string(), name: z.string() }).optional(),
  details: z.record(z.string(), z.unknown()).optional(),
  region: z.string().describe('The region that served the request'),
  deferred_at: z.iso.datetime().optional(),
  deferred_reason: z.string().optional(),
});
export type AuditEvent = z.output<typeof auditEventSchema>;
