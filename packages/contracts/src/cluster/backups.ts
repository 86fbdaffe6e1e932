/** Backups and restores. Both take long, so a request is repeated, with one id, while it is `pending`. */
import { z } from 'zod';
import { slugSchema } from '../input/text.ts';
import { failoverReplySchema, failoverRequestSchema } from './recovery.ts';

export const restoreTimeSchema = z.iso.datetime({
  offset: true,
  error: 'must be a time with its zone, such as 2026-03-01T14:30:00Z or 2026-03-01T15:30:00+01:00',
});

const backupSchema = z.object({
  label: z.string(),
  type: z.enum(['full', 'diff', 'incr']),
  finished_at: z.iso.datetime(),
  timeline: z.int(),
  stop_lsn: z.string(),
  stored_bytes: z.number(),
});
export type Backup = z.output<typeof backupSchema>;

/** Admin's `POST /v1/cluster/backup`. */
export const backupRequestSchema = z.strictObject({
  shard: slugSchema.optional(),
  expect_epoch: z.int().min(1).optional(),
  id: z.uuid(),
  take: z.enum(['full', 'diff']).optional().describe('Without it, they are only listed'),
});
export type BackupRequest = z.output<typeof backupRequestSchema>;

/** Admin's `POST /v1/cluster/restore`. */
export const restoreRequestSchema = failoverRequestSchema
  .partial({ to: true })
  .extend({ id: z.uuid(), time: restoreTimeSchema });
export type RestoreRequest = z.output<typeof restoreRequestSchema>;

export const restoreReplySchema = failoverReplySchema.extend({ pending: z.boolean().optional() });
export type RestoreReply = z.output<typeof restoreReplySchema>;

/** A keeper's `POST /v1/backups`. None of these changes the node's data. */
export const backupOrderSchema = z.discriminatedUnion('order', [
  z.object({ order: z.literal('list') }),
  z.object({ order: z.literal('take'), id: z.uuid(), type: z.enum(['full', 'diff']) }),
  z.object({ order: z.literal('flush'), id: z.uuid() }),
  z.object({ order: z.literal('locate'), time: restoreTimeSchema }),
  z.object({
    order: z.literal('stage'),
    id: z.uuid(),
    time: restoreTimeSchema,
    above_timeline: z.int().min(0),
  }),
]);
export type BackupOrder = z.output<typeof backupOrderSchema>;

export const backupReplySchema = z.object({
  pending: z.boolean().optional(),
  refused: z.string().optional(),
  backups: z.array(backupSchema).optional().describe('Oldest first'),
  timeline: z.int().optional().describe('Of the staged data'),
});
export type BackupReply = z.output<typeof backupReplySchema>;
