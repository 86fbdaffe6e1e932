import { installOrdered } from '../backups/install-restore.ts';
import { writePasswordFile } from '../postgres/settings.ts';
import { stopSurvivor } from '../postgres/survivor.ts';
import { setAside } from '../rejoin/replace-data.ts';
import type { Participant } from '../switchover/participant.ts';
import { acquireData } from './acquire-data.ts';
import type { ManagedNode } from './managed-node.ts';
import { pause } from './pause.ts';
import { ServerRun } from './server-run.ts';

const MAX_BACKOFF_MS = 10_000;
const REWOUND_ATTEMPTS = 3;
const STABLE_AFTER_MS = 60_000;

/** Keeps PostgreSQL running until `stop`. After any failure it begins again from what is on disk. */
export async function keep(
  node: ManagedNode,
  participant: Participant,
  stop: AbortSignal,
): Promise<void> {
  let attempt = 0;
  while (!stop.aborted) {
    const beganMs = performance.now();
    try {
      await clearLeftovers(node);
      await installOrdered(node);
      const data = node.folder.inspect();
      if (data) {
        node.record.update({ heldData: true });
        await new ServerRun(node, participant, data).run(stop);
      } else {
        await acquireData(node, stop);
        attempt = 0;
      }
    } catch (error) {
      if (stop.aborted) return;
      node.status.enter('failed', (error as Error).message);
      if (performance.now() - beganMs > STABLE_AFTER_MS) attempt = 0;
      if (
        node.record.current.rewound &&
        attempt >= REWOUND_ATTEMPTS &&
        node.folder.inspect()?.role === 'standby'
      ) {
        node.logger.warn('the rewound data does not start; cloning instead');
        await node.folder.withdraw();
      }
      if (node.record.current.rejoin && attempt >= REWOUND_ATTEMPTS && node.folder.inspect()) {
        node.logger.warn('told to rejoin, and its data does not start; cloning instead');
        await setAside(node).catch((cause: Error) => node.status.enter('failed', cause.message));
      }
      await pause(attempt++, MAX_BACKOFF_MS, stop);
    }
  }
}

async function clearLeftovers({ config, folder }: ManagedNode): Promise<void> {
  for (const unfinished of await folder.unfinished()) {
    await stopSurvivor(unfinished);
    await folder.discard(unfinished);
  }
  await stopSurvivor(folder.path);
  await folder.recover();
  await writePasswordFile(config);
}
