import { randomUUID } from 'node:crypto';
import { backupReplySchema, type BackupReply } from '@probectl/contracts/core';
import { connectToAdmin } from '../client/connect.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { oneLine } from '../terminal/text.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

const TIMEOUT_MS = 150_000;

export interface BackupOptions extends ScopeOptions {
  readonly list?: boolean;
  readonly full?: boolean;
}

export async function backup(options: BackupOptions): Promise<void> {
  const take = options.list ? undefined : options.full ? 'full' : 'diff';
  const body = { ...oneShardOf(readScope(options)), id: randomUUID(), take };
  const admin = await connectToAdmin();
  if (take) note('Taking a backup. It goes on if you leave.');
  let reply: BackupReply;
  do {
    reply = await admin.request('POST', '/v1/cluster/backup', backupReplySchema, {
      body,
      readOnly: true,
      timeoutMs: TIMEOUT_MS,
    });
  } while (reply.pending);
  const { refused, backups = [] } = reply;
  if (refused) throw new CommandError(EXIT.failed, 'backup_failed', oneLine(refused));
  report({ backups }, () => [
    table(
      ['BACKUP', 'TYPE', 'FINISHED', 'TIMELINE', 'STORED'],
      backups.map(({ label, type, finished_at, timeline, stored_bytes }) => [
        label,
        type,
        finished_at.replace('.000', ''),
        String(timeline),
        `${(stored_bytes / 2 ** 20).toFixed(1)} MiB`,
      ]),
    ),
  ]);
}
