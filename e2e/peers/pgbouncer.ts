import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '@probectl/devstack/testing';
import pg from 'pg';
import type { Proxy } from './haproxy.ts';
import type { Member } from './patroni-config.ts';
import { writeOwned, type Patroni, type Roles } from './patroni.ts';
import { ownedDir } from './programs.ts';

const PROMOTION_TIMEOUT_MS = 60_000;

export interface Pooler extends Proxy {
  /** Holds every client through a switchover. */
  switchover(roles: Roles): Promise<void>;
}

/** PgBouncer in transaction mode, straight before the leader, so that no health check delays it. */
export async function startPgbouncer(patroni: Patroni, leader: Member): Promise<Pooler> {
  const [dir, port] = [await ownedDir(), await freePort()];
  const [file, users] = [join(dir, 'pgbouncer.ini'), join(dir, 'users')];
  const pointAt = (member: Member): Promise<void> =>
    writeOwned(
      file,
      `[databases]
postgres = host=127.0.0.1 port=${member.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${users}
admin_users = postgres
pool_mode = transaction
server_login_retry = 0
`,
    );
  await writeOwned(users, `"postgres" "${patroni.password}"\n`);
  await pointAt(leader);
  const pgbouncer = await patroni.attach('pgbouncer', [file], port);

  return {
    port,
    stop: () => pgbouncer.kill(),
    async switchover(roles) {
      const admin = new pg.Client(patroni.url({ port }, 'pgbouncer'));
      const target = new pg.Client(patroni.url(roles.standby));
      await Promise.all([admin.connect(), target.connect(), pointAt(roles.standby)]);
      // Resumes the moment the target can write, which is well before Patroni reports success.
      const resume = async (): Promise<void> => {
        await admin.query('RELOAD');
        const signal = AbortSignal.timeout(PROMOTION_TIMEOUT_MS);
        while ((await target.query('SELECT WHERE pg_is_in_recovery()')).rowCount) {
          await sleep(5, undefined, { signal });
        }
        await admin.query('RESUME');
      };
      try {
        await admin.query('PAUSE');
        await Promise.all([patroni.switchover(roles), resume()]);
      } finally {
        await Promise.all([admin.end(), target.end()]);
      }
    },
  };
}
