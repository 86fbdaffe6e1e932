import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unpackDebianPackages } from '@probectl/devstack/programs';
import { freePort, scratchDir, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import pg from 'pg';
import { startExample } from './example.fixture.ts';
import { start } from './probectl.fixture.ts';

test('behind PgBouncer in transaction mode the fence holds, leases work, and nothing leaks to other clients', async () => {
  const { binDir } = await unpackDebianPackages('pgbouncer', ['pgbouncer']);
  const [server, dir, port] = await Promise.all([
    ScratchPostgres.start(),
    scratchDir(),
    freePort(),
  ]);
  await writeFile(join(dir, 'users'), `"postgres" "${server.password}"\n`);
  await writeFile(
    join(dir, 'pgbouncer.ini'),
    `[databases]
* = host=127.0.0.1 port=${server.port} password=${server.password} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = plain
auth_file = ${join(dir, 'users')}
pool_mode = transaction
default_pool_size = 1
${process.getuid() === 0 ? 'user = nobody' : ''}
`,
  );
  const pooler = start(join(binDir, 'pgbouncer'), [join(dir, 'pgbouncer.ini')], {});
  await waitFor('PgBouncer', () => pooler.output.includes('process up'));
  const { call, visits, stop } = await startExample({
    DATABASE_URL: server.url({ port }),
    DIRECT_URL: server.url(),
  });
  const write = async () => (await call('POST', '/')).status;

  expect(new Set(await Promise.all(Array.from({ length: 30 }, write)))).toEqual(new Set([200]));
  expect(await server.query('SELECT name FROM cluster_leases')).toEqual([{ name: 'upkeep' }]);

  // With no direct URL, a lease is refused by name rather than left on a shared backend.
  const errors = [];
  const log = ({ error }: any) => errors.push(String(error));
  const pooled = new Cluster({
    region: 'us-east',
    shards: [{ name: 'main', url: server.url({ port }) }],
    logger: { info: log, warn: log, error: log },
  });
  pooled.start();
  const lease = pooled.shard().lease('pooled', { everyMs: 1_000 }, async () => {});
  await waitFor('the refusal', () => errors.some((error) => error.includes('direct URL')));
  expect(lease.term).toBeUndefined();
  await pooled.stop();

  await server.query(`UPDATE cluster_state SET timeline = 9`);
  expect(await write()).toBe(503);
  expect(await visits()).toBe(30);
  const other = new pg.Client(server.url({ port }));
  await other.connect();
  const { rows } = await other.query(
    `SELECT current_setting('statement_timeout') AS timeout, current_setting('transaction_read_only') AS read_only`,
  );
  await other.end();
  expect(rows).toEqual([{ timeout: '0', read_only: 'off' }]);

  await server.query(`SELECT cluster_promote('us-east')`);
  expect(await write()).toBe(200);
  await stop();
  await pooler.stop();
  await server.stop();
}, 600_000);
