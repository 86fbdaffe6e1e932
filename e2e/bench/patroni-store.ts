import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Proxy } from '../peers/haproxy.ts';
import type { Patroni } from '../peers/patroni.ts';
import { TAKE_NAMES, WRITERS, type Store } from './writers.ts';

/** probectl's own table, without the triggers. */
const CHECKS = `CREATE TABLE IF NOT EXISTS checks (
  id uuid PRIMARY KEY, tenant_id uuid NOT NULL, name text COLLATE "C" NOT NULL, spec json NOT NULL,
  owner text, interval_ms integer NOT NULL, locations text[], channels text[],
  revision integer NOT NULL, probe_revision integer NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(), updated_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (tenant_id, name))`;
const INSERT = `INSERT INTO checks (id, tenant_id, name, spec, interval_ms, locations, revision, probe_revision)
  VALUES ($1, $2, $3, $4, 60000, $5, 1, 1)`;

/** The peer's side: one INSERT, with no HTTP, token, fence or audit event. */
export async function patroniStore(
  patroni: Patroni,
  proxy: Proxy,
): Promise<Store & { close(): Promise<void> }> {
  await patroni.query(proxy, CHECKS);
  const tenant = randomUUID();
  const pool = new pg.Pool({ connectionString: patroni.url(proxy), max: WRITERS });
  // A session that was closed while idle is replaced, and is not counted as an error.
  pool.on('error', () => {});
  return {
    async write(check) {
      await pool.query(INSERT, [randomUUID(), tenant, check.name, check, check.locations]);
    },
    async takeNames() {
      const rows = await patroni.query<{ name: string }>(proxy, TAKE_NAMES);
      return rows.map(({ name }) => name);
    },
    async close() {
      await pool.end();
      await proxy.stop();
    },
  };
}
