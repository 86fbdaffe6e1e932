import { join } from 'node:path';
import type { KeeperConfig } from '../config/config.ts';
import { replaceFile } from '../folder/replace-file.ts';
import { standbyName } from '../plan/replication.ts';
import { runProgram } from './programs.ts';
import { connectionTo } from './settings.ts';

/** Keepalives end a clone whose link has died; this ends one whose source is frozen. */
const TIMEOUT_MS = 6 * 3_600_000;

/** Copies `upstream` into `folder`, as a standby. The node's slot holds the WAL it will need next. */
export async function clone(
  config: KeeperConfig,
  upstream: string,
  folder: string,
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
  const timeout = new AbortController();
  using _ = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  await runProgram(config, 'pg_basebackup', args, AbortSignal.any([stop, timeout.signal]));
  await replaceFile(join(folder, 'standby.signal'), '');
}
