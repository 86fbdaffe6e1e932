import { z } from 'zod';
import { operationSchema } from './operation.ts';

/** A WAL position as PostgreSQL prints it. Compare with `lsnToBytes`, never as text. */
const lsnSchema = z.string().regex(/^[\dA-F]{1,8}\/[\dA-F]{1,8}$/);

export function lsnToBytes(lsn: string): bigint {
  const [high, low] = lsn.split('/');
  return (BigInt(`0x${high}`) << 32n) + BigInt(`0x${low}`);
}

const termSchema = z.object({
  shard_id: z.string(),
  epoch: z.int(),
  id: z.string(),
  ancestors: z.array(z.string()),
  timeline: z.int().describe('The timeline recorded at the promotion'),
});
export type KeeperTerm = z.output<typeof termSchema>;

const standbySchema = z.object({
  name: z.string().describe('Its application_name'),
  node: z.string().optional().describe('Absent unless it is in the topology'),
  state: z.string(),
  synchronous: z.boolean().describe('Whether its word can acknowledge a commit'),
  lag_bytes: z.number().optional(),
  lag_seconds: z.number().optional(),
});

const slotSchema = z.object({
  name: z.string(),
  node: z.string().optional(),
  active: z.boolean(),
  lost: z.boolean(),
});
export type KeeperSlot = z.output<typeof slotSchema>;

/** What the running server says of itself. */
const serverSchema = z.object({
  version: z.int(),
  in_recovery: z.boolean(),
  read_only: z.boolean().describe('default_transaction_read_only, as in force'),
  synchronous_standby_names: z.string(),
  term: termSchema.optional(),
  mode: z.string().optional().describe("cluster_state's"),
  synchronous_override: z
    .array(z.string())
    .optional()
    .describe('The nodes that confirm commits while degraded'),
  watermark_age_seconds: z.number().optional(),
  replay_paused: z.boolean(),
  capacity: z
    .record(z.string(), z.object({ now: z.int(), after_restart: z.int() }))
    .describe('Settings that may be no lower on a standby than on its primary'),
  logical_slots: z.array(z.object({ name: z.string(), failover: z.boolean() })),
  lsn: lsnSchema.optional().describe('Flushed on a primary, replayed on a standby'),
  received_lsn: lsnSchema.optional(),
  oldest_lsn: lsnSchema.optional().describe('Where the oldest WAL file begins'),
  streaming: z.boolean().describe('Whether it receives WAL from an upstream'),
  standbys: z.array(standbySchema),
  slots: z.array(slotSchema),
});
export type KeeperServer = z.output<typeof serverSchema>;

/** What the data folder says, whether or not the server runs. */
const dataSchema = z.object({
  system_id: z.string().describe('The same on all copies of one database'),
  role: z.enum(['primary', 'standby']),
  timeline: z.int(),
  forks: z
    .array(z.object({ timeline: z.int(), lsn: lsnSchema }))
    .describe('Where each of its latest ancestors ended'),
});
export type KeeperData = z.output<typeof dataSchema>;

export const keeperPhaseSchema = z.enum([
  'starting',
  'waiting',
  'initialising',
  'cloning',
  'rewinding',
  'saving',
  'running',
  'failed',
  'stopping',
]);
export type KeeperPhase = z.output<typeof keeperPhaseSchema>;

/** Only the open primary knows the ages. */
export const backupHealthSchema = z.object({
  backup_age_seconds: z.number().optional(),
  archive_age_seconds: z.number().optional().describe('Since WAL last reached the repository'),
  problem: z.string().optional(),
});
export type BackupHealth = z.output<typeof backupHealthSchema>;

/** A keeper's `GET /v1/node`. Readers ignore fields they do not know. */
export const keeperReportSchema = z.object({
  version: z.literal(1),
  node: z.string(),
  shard: z.string(),
  regions: z.array(z.string()).optional().describe('Of a silo, as its own topology has them'),
  phase: keeperPhaseSchema,
  detail: z.string().optional().describe('Why it is in that phase'),
  held_data: z.boolean().describe('Whether the node has ever had a copy of the shard'),
  highest_epoch: z.int().optional().describe('The highest it has seen on any node'),
  closed_reason: z.string().optional().describe('Why this primary is closed to writes'),
  upstream: z.string().optional(),
  operation: operationSchema.optional().describe('The latest that it knows of'),
  handed_over: z.array(z.string()).describe('Terms that it knows to have ended in a switchover'),
  primary_seen: z
    .object({ lsn: lsnSchema, age_ms: z.number(), bytes_per_second: z.number() })
    .optional()
    .describe('The last that it saw of a primary'),
  backups: backupHealthSchema.optional().describe('Absent where no repository is configured'),
  data: dataSchema.optional(),
  server: serverSchema.optional(),
  server_error: z.string().optional().describe('Why `server` is absent'),
});
export type KeeperReport = z.output<typeof keeperReportSchema>;

/** A standby has no received position until it has replayed all its own WAL and asked for more. */
export function needsRemovedWal(
  { received_lsn, lsn }: KeeperServer,
  upstream: KeeperReport,
): boolean {
  const oldest = upstream.server?.oldest_lsn;
  if (!received_lsn || !lsn || !oldest) return false;
  return lsnToBytes(received_lsn) < lsnToBytes(oldest) && lsnToBytes(lsn) < lsnToBytes(oldest);
}
