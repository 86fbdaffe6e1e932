import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { killAtExit, waitFor } from '@probectl/devstack/testing';
import { secrets, TestKeeper } from './keeper.fixture.ts';
import { postmasterOf } from './postgres/survivor.ts';
import { operation } from './switchover/operation.fixture.ts';

let keeper: TestKeeper;
const twin = () =>
  new TestKeeper(keeper.name, keeper.dir, keeper.port, keeper.url, keeper.topologyFile);
const rows = () => keeper.query('SELECT n FROM notes');

beforeAll(async () => {
  [keeper] = (await TestKeeper.shard(['us/pg-1'])) as [TestKeeper];
});
afterAll(() => keeper.stop());

test('wrong configuration lists every problem and exits 2', async () => {
  const wrong = twin().start({
    PROBECTL_KEEPER_TOKEN: 'short',
    PROBECTL_TOPOLOGY_FILE: join(keeper.dir, 'none'),
  });
  expect((await wrong.exited)[0]).toBe(2);
  expect(wrong.output).toMatch(/PROBECTL_TOPOLOGY_FILE must name[^]*PROBECTL_KEEPER_TOKEN must be/);
});

test('a keeper killed while it creates the shard begins again, and leaves nothing half made', async () => {
  keeper.start();
  const staged = () => readdirSync(keeper.dir).filter((name) => name.startsWith('postgres.new-'));
  await waitFor('initdb', () =>
    staged().some((name) => existsSync(join(keeper.dir, name, 'PG_VERSION'))),
  );
  await keeper.stop('SIGKILL');
  expect(existsSync(join(keeper.dir, 'postgres'))).toBe(false);

  const { server } = await keeper.start().open();
  expect(server).toMatchObject({ synchronous_standby_names: '', term: { epoch: 1 } });
  expect(staged()).toEqual([]);
  expect(await keeper.query('SHOW data_checksums')).toEqual([{ data_checksums: 'on' }]);
}, 120_000);

test('the service role makes tables and monitors, but cannot touch the fence', async () => {
  await keeper.query('CREATE TABLE notes (n int); INSERT INTO notes VALUES (1)');
  expect(
    await keeper.query(
      `SELECT rolsuper, pg_has_role('pg_monitor', 'usage') AS monitors FROM pg_roles WHERE rolname = user`,
    ),
  ).toEqual([{ rolsuper: false, monitors: true }]);
  for (const sql of [
    'UPDATE cluster_state SET epoch = 9',
    'DROP TABLE cluster_state',
    `SELECT cluster_promote('us')`,
  ]) {
    await expect(keeper.query(sql)).rejects.toMatchObject({ code: '42501' });
  }
});

test('the report needs the token; health and metrics do not', async () => {
  const get = (path: string, headers = {}) => fetch(keeper.url + path, { headers });
  expect((await get('/v1/node')).status).toBe(401);
  expect((await get('/v1/node', { authorization: 'Bearer wrong' })).status).toBe(401);
  await waitFor('readiness', async () => (await get('/readyz')).ok);
  await waitFor('metrics', async () =>
    (await (await get('/metrics')).text()).includes(
      'probectl_keeper_epoch{region="us",shard="main",node="us/pg-1"} 1',
    ),
  );
});

test('a second keeper is kept out of the folder', async () => {
  const pid = keeper.postmasterPid;
  const second = twin().start();
  expect((await second.exited)[0]).toBe(2);
  expect(second.output).toContain('in use by another keeper');
  expect(keeper.postmasterPid).toBe(pid);
});

test('it answers while PostgreSQL is frozen', async () => {
  const backends = await keeper.query(
    `SELECT pid FROM pg_stat_activity WHERE application_name = 'probectl_keeper'`,
  );
  const pids = [keeper.postmasterPid, ...backends.map(({ pid }) => pid)];
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  try {
    const report = await keeper.until('to give up', ({ server }) => !server);
    expect(report).toMatchObject({
      data: { role: 'primary' },
      server_error: 'PostgreSQL did not answer in time',
    });
    expect((await fetch(`${keeper.url}/readyz`)).status).toBe(503);
  } finally {
    for (const pid of pids) process.kill(pid, 'SIGCONT');
  }
});

test('it restarts a PostgreSQL that was killed', async () => {
  const pid = keeper.postmasterPid;
  process.kill(pid, 'SIGKILL');
  await waitFor('a new postmaster', () => keeper.postmasterPid !== pid);
  await keeper.open();
  expect(await rows()).toEqual([{ n: 1 }]);
});

test('after its own kill -9 it replaces the postmaster that survived', async () => {
  const pid = keeper.postmasterPid;
  killAtExit(pid);
  await keeper.stop('SIGKILL');
  expect(await rows()).toEqual([{ n: 1 }]);

  keeper.start();
  await waitFor('a new postmaster', () => keeper.postmasterPid !== pid);
  await keeper.open();
  expect(await rows()).toEqual([{ n: 1 }]);
});

test('a stale postmaster.pid neither blocks the start nor harms the process that has its number', async () => {
  expect(await keeper.stop()).toBe(0);
  const pidFile = join(keeper.dir, 'postgres/postmaster.pid');
  expect(existsSync(pidFile)).toBe(false);
  const { uid, gid } = statSync(keeper.dir);
  const bystander = spawn('sleep', ['600'], { uid, gid, cwd: '/' });
  try {
    writeFileSync(pidFile, `${bystander.pid}\n`);
    chownSync(pidFile, uid, gid);
    await keeper.start().open();
    expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
  } finally {
    bystander.kill();
  }
});

test('it does not vouch for isolation while a postmaster that survived is running', async () => {
  const pid = keeper.postmasterPid;
  const [slow] = await keeper.query(
    `SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'`,
  );
  killAtExit(pid);
  await keeper.stop('SIGKILL');
  process.kill(slow.pid, 'SIGSTOP');
  await keeper.start().until('to answer', () => true);

  const failover = operation({ id: randomUUID(), kind: 'failover', from: keeper.name });
  const answered = keeper
    .call('/v1/failover', { order: 'isolate', operation: failover })
    .then((reply) => ({ reply, running: postmasterOf(join(keeper.dir, 'postgres')) === pid }));
  await keeper.until('to take the order', (report) => report.operation?.id === failover.id);
  process.kill(slow.pid, 'SIGCONT');

  expect(await answered).toEqual({ reply: {}, running: false });
  await keeper.until('to be back', ({ server }) => server);
  await expect(rows()).rejects.toThrow('pg_hba.conf');
});

test('no secret reached the log', () => {
  expect(keeper.output).toContain('open to writes');
  for (const secret of Object.values(secrets)) expect(keeper.output).not.toContain(secret);
});
