// docs/operations.md#logical-standbys: to a newer PostgreSQL and back, with forced row security on both.
import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import { findPostgres } from '@probectl/devstack/programs';
import { freePort, ScratchNats, waitFor } from '@probectl/devstack/testing';
import { createLike } from '../../packages/ha-core/src/logical/database.ts';
import { openNode } from '../../packages/ha-core/src/logical/node-session.ts';
import { Load } from './load.fixture.ts';
import { declare, EAST, sharedServer, WEST } from './logical.fixture.ts';
import { provideNewerPostgres } from './newer-postgres.fixture.ts';
import { client, metric, probectl, startApp } from './probectl.fixture.ts';

const older = findPostgres([15, 16]);
const newer = await provideNewerPostgres();
const whyNot = older ? newer.whyNot : 'there is no PostgreSQL 15 or 16';
if (whyNot) console.warn(`Skipped, as two major versions cannot be had here: ${whyNot}`);

const PATIENCE = { timeoutMs: 90_000 };

(whyNot ? describe.skip : describe)('across a major version', () => {
  const servers = {};
  const running = [];
  let nats, api, adminEnv;
  const run = (...args) => probectl([...args, '--json'], adminEnv);
  const sql = (node, text, values?) => servers[node].query(text, values, 'probectl');
  const stack = { file: { regions: { 'us-east': {} } }, api: () => api, sql };

  beforeAll(async () => {
    const { PATH } = process.env;
    const startFrom = ({ binDir }, settings?) => {
      process.env.PATH = binDir + delimiter + PATH;
      return sharedServer(settings);
    };
    servers[EAST] = await startFrom(older, { max_slot_wal_keep_size: -1 });
    servers[WEST] = await startFrom(newer);
    process.env.PATH = PATH;
    await servers[EAST].query('CREATE DATABASE probectl OWNER probectl');
    nats = await ScratchNats.start({ domain: 'us-east' });

    const { url, nodes } = declare(servers[EAST], servers[WEST], 'probectl');
    const [apiPort, adminPort, token] = [await freePort(), await freePort(), randomUUID()];
    const shared = {
      PROBECTL_REGION: 'us-east',
      PROBECTL_REGIONS: 'us-east,eu-west',
      PROBECTL_DATABASE_URL: url,
      PROBECTL_BUFFER_SECONDS: '25',
      PROBECTL_NATS_URL: nats.url,
    };
    running.push(
      startApp('control-plane', {
        ...shared,
        PROBECTL_LISTEN: `127.0.0.1:${apiPort}`,
        PROBECTL_BOOTSTRAP_TOKEN: token,
      }),
      startApp('admin', {
        ...shared,
        PROBECTL_LISTEN: `127.0.0.1:${adminPort}`,
        PROBECTL_ADMIN_TOKEN: token,
        PROBECTL_LOGICAL_NODES: nodes,
        PROBECTL_POSTGRES_BIN: newer.binDir,
      }),
    );
    api = client(`http://127.0.0.1:${apiPort}`, token);
    adminEnv = { PROBECTL_ADMIN_URL: `http://127.0.0.1:${adminPort}`, PROBECTL_ADMIN_TOKEN: token };
    const admin = client(adminEnv.PROBECTL_ADMIN_URL);
    await waitFor('admin', async () => (await admin('GET', '/healthz')).status === 200, PATIENCE);
  }, 300_000);

  afterAll(async () => {
    await Promise.all(running.map((app) => app.stop()));
    await Promise.all([nats, ...Object.values<any>(servers)].map((server) => server?.stop()));
  });

  test('one command seeds the standby, and under sync everything calls it degraded', async () => {
    const refused = await run('logical', 'setup');
    expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining('max_slot_wal')]);
    await servers[EAST].query(`ALTER SYSTEM SET max_slot_wal_keep_size = '1GB'`);
    await servers[EAST].query('SELECT pg_reload_conf()');

    const { json } = await run('logical', 'setup');
    expect(json.status).toMatchObject({ phase: 'streaming', primary: EAST, problems: [] });
    expect(json.warnings).toEqual([expect.stringContaining('no commit waits')]);
    await waitFor(
      'the three to agree',
      async () => {
        const { replication } = (await api('GET', '/readyz')).json.cluster;
        expect(replication).toMatchObject({ mode: 'sync', degraded: true, standbys: 1 });
        expect(await metric(api, 'probectl_replication_degraded')).toBe(1);
        expect(await metric(api, 'probectl_replication_slot_wal_used_ratio')).toBeLessThan(0.5);
        return (await api('GET', '/v1/checks')).status === 200;
      },
      PATIENCE,
    );
    expect((await run('cluster', 'status')).json.shards[0]).toMatchObject({
      degraded: true,
      degraded_reason: 'a logical standby is asynchronous, and sync is configured',
      nodes: [{ role: 'primary' }, { role: 'standby', streaming: true, synchronous: false }],
    });
  }, 300_000);

  test('the primary moves to the newer one and home again, and no request fails', async () => {
    await using load = new Load(stack, { writers: 2 });
    await load.flowing();
    expect((await run('cluster', 'switchover', '--to', 'eu-west')).json).toMatchObject({
      state: 'switched',
      epoch: 2,
    });
    await load.flowing();
    expect((await run('cluster', 'rejoin', 'us-east')).json.nodes).toEqual([
      { node: EAST, state: 'streaming', saved_to: expect.stringMatching(/^probectl_until_/) },
    ]);
    // Admin's probe of the new standby gets a second, which a busy machine may need more than.
    const planned = async () => (await run('cluster', 'switchover', '--dry-run')).code === 0;
    await waitFor('the preflight', planned, PATIENCE);
    expect((await run('cluster', 'switchover')).json).toMatchObject({ to: EAST, epoch: 3 });
    await load.flowing();

    await load.expectIntact(EAST);
    expect(load.failures).toEqual([]);
    const moves = `SELECT FROM audit_events WHERE action = 'cluster.switchover'`;
    await waitFor('both in the audit log', async () => {
      expect(running[1].output).not.toMatch(/could not be audited/);
      expect(await sql(EAST, moves)).toHaveLength(2);
      return true;
    });
  }, 300_000);

  test("what only the newer one has: a copy keeps ICU's rules, and no transaction_timeout cuts it short", async () => {
    const server = servers[WEST];
    await server.query(`CREATE DATABASE tailored TEMPLATE template0 ENCODING 'UTF8'
      LOCALE_PROVIDER icu ICU_LOCALE 'und' ICU_RULES '&b < a'`);
    await server.query(`ALTER DATABASE tailored SET transaction_timeout = '1min'`);
    const at = (database) => ({ name: WEST, region: 'eu-west', url: server.url({ database }) });
    const signal = AbortSignal.timeout(60_000);
    using model = await openNode(at('tailored'), signal);
    await createLike(model, at('copy'), signal);
    expect({
      ...(await model.query('SHOW transaction_timeout')).rows[0],
      ...(await server.query(`SELECT 'b' < 'a' AS tailored`, [], 'copy'))[0],
    }).toEqual({ transaction_timeout: '0', tailored: true });
  });
});
