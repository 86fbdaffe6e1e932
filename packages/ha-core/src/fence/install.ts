import type { Queryable } from '../connections/session.ts';
import { fenceSql, type FenceOptions } from './schema.ts';

/** Creates the fence unless it is there. Safe when several callers run it at once. */
export async function installFence(client: Queryable, options: FenceOptions): Promise<void> {
  await client.query(
    `BEGIN ISOLATION LEVEL READ COMMITTED;
     SELECT pg_advisory_xact_lock(hashtextextended('ha-core install', 0))`,
  );
  try {
    const found = await client.query(
      `SELECT FROM pg_tables WHERE schemaname = 'public' AND tablename = 'cluster_state'`,
    );
    if (found.rowCount === 0) await client.query(fenceSql(options));
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK').catch(() => {});
    throw error;
  }
}
