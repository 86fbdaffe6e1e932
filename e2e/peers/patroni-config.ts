import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Member {
  readonly name: string;
  readonly dir: string;
  readonly port: number;
  readonly apiPort: number;
}

export interface Shared {
  readonly etcdPort: number;
  readonly password: string;
  readonly postgresBinDir: string;
  readonly ttlSeconds: number;
}

export const SCOPE = 'peer';
/**
 * Patroni's manual requires `loop_wait + 2 * retry_timeout <= ttl`. With a `retry_timeout` of 1, no
 * node can take the leader key: it gives up whenever less than a second is left.
 */
export const LOWEST_TTL_SECONDS = 5;

/** Every setting that probectl's own nodes have. */
function ourSettings(): Record<string, string> {
  const text = readFileSync(
    join(import.meta.dirname, '../../infra/postgres/postgresql.conf'),
    'utf8',
  );
  return Object.fromEntries(
    text.matchAll(/^(\w+) = '?(.*?)'?$/gm).map(([, name = '', value = '']) => [name, value]),
  );
}

/** One node's patroni.yml. */
export function patroniConfig({ name, dir, port, apiPort }: Member, shared: Shared): object {
  const { etcdPort, password, postgresBinDir, ttlSeconds } = shared;
  const at = (listenPort: number): object => ({
    listen: `127.0.0.1:${listenPort}`,
    connect_address: `127.0.0.1:${listenPort}`,
  });
  return {
    scope: SCOPE,
    name,
    restapi: { ...at(apiPort), authentication: { username: 'patroni', password } },
    etcd3: { host: `127.0.0.1:${etcdPort}` },
    watchdog: { mode: 'off' },
    bootstrap: {
      initdb: ['data-checksums', { encoding: 'UTF8' }, { locale: 'C' }, { 'wal-segsize': '1' }],
      dcs: {
        loop_wait: 1,
        ttl: ttlSeconds,
        retry_timeout: Math.floor((ttlSeconds - 1) / 2),
        // Not strict, which is faster: a new leader acknowledges writes before it has a standby.
        synchronous_mode: true,
        postgresql: { use_pg_rewind: true, parameters: ourSettings() },
      },
    },
    postgresql: {
      ...at(port),
      data_dir: join(dir, 'postgres'),
      bin_dir: postgresBinDir,
      pgpass: join(dir, 'pgpass'),
      basebackup: [{ checkpoint: 'fast' }],
      pg_hba: ['all', 'replication'].map((what) => `host ${what} all 127.0.0.1/32 scram-sha-256`),
      authentication: {
        superuser: { username: 'postgres', password },
        replication: { username: 'replicator', password },
      },
    },
  };
}
