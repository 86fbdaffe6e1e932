import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { KeeperConfig } from '../config/config.ts';
import { replaceFile } from '../folder/replace-file.ts';
import { DATABASE, SUPERUSER } from './names.ts';
import { runCopy } from './programs.ts';
import { connectionTo, settingsFile } from './settings.ts';
import { SuperuserSession } from './superuser.ts';

const CHECKPOINT_TIMEOUT_MS = 120_000;

/** pg_rewind reads the source's timeline from its last checkpoint, and would find nothing to do. */
export async function awaitRewindable(
  config: KeeperConfig,
  upstream: string,
  stop: AbortSignal,
): Promise<void> {
  const address = config.shard.nodes.find(({ name }) => name === upstream)?.postgres;
  const session = new SuperuserSession(config, DATABASE, address);
  const timeout = AbortSignal.timeout(CHECKPOINT_TIMEOUT_MS);
  await session
    .use(AbortSignal.any([stop, timeout]), (client) => client.query('CHECKPOINT'))
    .finally(() => session.close());
}

/** Takes a stopped `folder` back to where it parted from `upstream`, and makes it a standby. */
export async function rewind(
  config: KeeperConfig,
  upstream: string,
  folder: string,
  onProgress: (done: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const tuningFile = join(folder, 'postgresql.auto.conf');
  const ownTuning = await readFile(tuningFile, 'utf8');
  const source = connectionTo(config, upstream, {
    user: SUPERUSER,
    dbname: DATABASE,
    application_name: 'probectl_rewind',
  });
  const args = [
    `--target-pgdata=${folder}`,
    `--source-server=${source}`,
    `--config-file=${settingsFile(config)}`,
  ];
  await runCopy(config, 'pg_rewind', args, onProgress, stop);

  await replaceFile(tuningFile, ownTuning);
  // A slot left from its time as primary would hold WAL for ever, and block its namesake's copy.
  for (const slot of await readdir(join(folder, 'pg_replslot'))) {
    await rm(join(folder, 'pg_replslot', slot), { recursive: true });
  }
  await replaceFile(join(folder, 'standby.signal'), '');
}
