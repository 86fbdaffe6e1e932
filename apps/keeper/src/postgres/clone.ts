import { join } from 'node:path';
import type { KeeperConfig } from '../config/config.ts';
import { replaceFile } from '../folder/replace-file.ts';
import { standbyName } from '../plan/replication.ts';
import { runCopy } from './programs.ts';
import { connectionTo } from './settings.ts';

/** Copies `upstream` into `folder`, as a standby. The node's slot holds the WAL it will need next. */
export async function clone(
  config: KeeperConfig,
  upstream: string,
  folder: string,
  onProgress: (done: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const connection = connectionTo(config, upstream, {
    // Not the standby's name: an unfinished copy must never acknowledge a commit.
    application_name: 'probectl_clone',
    options: '-c wal_sender_timeout=60s',
  });
  const args = [
    `--pgdata=${folder}`,
    `--dbname=${connection}`,
    `--slot=${standbyName(config.node, upstream)}`,
    '--wal-method=stream',
    '--checkpoint=fast',
    '--no-manifest',
    '--no-password',
  ];
  await runCopy(config, 'pg_basebackup', args, onProgress, stop);
  await replaceFile(join(folder, 'standby.signal'), '');
}
