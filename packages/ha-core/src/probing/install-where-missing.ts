import { Session } from '../connections/session.ts';
import { WriterUnavailableError } from '../errors.ts';
import { installFence } from '../fence/install.ts';
import type { ShardWatcher } from './shard-watcher.ts';

/**
 * Gives a new shard its fence. If any configured node has one, the shard exists, and an empty
 * database behind the writer URL is a mistake that must not become a second shard.
 */
export async function installWhereMissing(
  watcher: ShardWatcher,
  region: string,
  signal: AbortSignal,
): Promise<void> {
  const { view } = watcher;
  const exists = (): boolean => view.shardId !== undefined;
  await watcher.settle(signal);
  if (!exists()) await watcher.recheck(exists, signal);
  if (exists()) return;

  // A node that does not answer may be the one that has it.
  const doubtful = view.nodes.find(({ observation }) => observation.kind !== 'not_installed');
  if (doubtful)
    throw new WriterUnavailableError(view.shard, doubtful.verdict.refusal ?? 'wrong_shard');

  const sessions: Session[] = [];
  try {
    const primaries: Session[] = [];
    for (const node of view.nodes.filter(({ listedAsWriter }) => listedAsWriter)) {
      const session = await Session.open(node.endpoint, signal);
      sessions.push(session);
      const { rowCount } = await session.during(signal, () =>
        session.query('SELECT WHERE NOT pg_is_in_recovery()'),
      );
      if (rowCount) primaries.push(session);
    }
    const [primary, rival] = primaries;
    if (!primary || rival) {
      throw new WriterUnavailableError(view.shard, rival ? 'two_primaries' : 'standby');
    }
    await primary.during(signal, () => installFence(primary, { shard: view.shard, region }));
  } finally {
    for (const session of sessions) session.close();
  }
  await watcher.recheck(exists, signal);
}
