import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FailoverOrderReply } from '@probectl/contracts';
import type { KeeperConfig } from '../config/config.ts';
import type { ManagedNode } from '../node/managed-node.ts';

export const restoredFolder = ({ dataDir }: KeeperConfig): string =>
  join(dataDir, 'postgres.restored');

/** Has the keeper's loop put the staged data in place, and waits until that runs. Safe to repeat. */
export async function orderInstall(
  node: ManagedNode,
  id: string,
  signal: AbortSignal,
): Promise<FailoverOrderReply> {
  const { record, status, observer } = node;
  const { restore } = record.current;
  if (restore?.id !== id) return { refused: 'it has no data staged for this restore' };
  if (restore.state === 'staged') {
    record.update({ restore: { ...restore, state: 'ordered' } });
    node.restartPostgres();
  }
  while (
    record.current.restore?.state !== 'installed' ||
    status.phase !== 'running' ||
    !(await observer.observe()).server
  ) {
    await sleep(100, undefined, { signal });
  }
  return { saved_to: record.current.restore.savedTo };
}

/** Runs while PostgreSQL is stopped. After a kill it goes on from what is on disk. */
export async function installOrdered(node: ManagedNode): Promise<void> {
  const { config, folder, record, ledger, status, logger } = node;
  let { restore } = record.current;
  if (restore?.state !== 'ordered') return;
  if (existsSync(restoredFolder(config))) {
    // A later failover may have chosen this node, for the data that it has.
    if (ledger.latest?.id !== restore.id) return record.update({ restore: undefined });
    if (folder.inspect()) {
      status.enter('saving', 'a copy of its data, before a restore');
      restore = { ...restore, savedTo: await folder.saveCopy() };
      logger.warn({ path: restore.savedTo }, "saved this node's data before restoring");
    }
    record.update({ restore, upstream: undefined, rewound: undefined, rejoin: undefined });
    await folder.install(restoredFolder(config));
  }
  status.enter('starting');
  record.update({ restore: { ...restore, state: 'installed' } });
}
