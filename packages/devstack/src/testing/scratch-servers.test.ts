import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, readFile, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { postgresMemoryFiles } from '../processes/dead-postgres.ts';
import { identify, isAlive } from '../processes/process-table.ts';
import { treeOf } from '../processes/process-tree.ts';
import { scratchDir, ScratchNats, ScratchPostgres, waitFor } from './index.ts';

async function processesOf(dataDir) {
  const pid = parseInt(await readFile(join(dataDir, 'postmaster.pid'), 'utf8'));
  return treeOf([identify(pid)!]);
}

test('PostgreSQL replicates, survives a kill, is promoted, and leaves nothing', async () => {
  const primary = await ScratchPostgres.start({ settings: { work_mem: '5MB' } });
  expect(await primary.query('SHOW work_mem')).toEqual([{ work_mem: '5MB' }]);
  expect(await primary.createDatabase()).toMatch(/\/scratch_/);
  const standby = await primary.standby({ name: 'far' });
  await primary.query('CREATE TABLE t AS SELECT 1 AS n');
  await waitFor('the row to replicate', () => standby.query('TABLE t'));

  primary.freeze();
  await waitFor('every backend to stop', async () =>
    (await processesOf(primary.dataDir)).every((one) => one.stopped),
  );
  const before = await processesOf(primary.dataDir);
  const memoryFiles = before.flatMap(({ pid }) => postgresMemoryFiles(pid));
  expect(memoryFiles.length > 0).toBe(process.platform === 'linux');
  await primary.kill();
  expect(memoryFiles.filter(existsSync)).toEqual([]);
  await primary.restart();
  expect(before.filter(isAlive)).toEqual([]);
  expect(await primary.query('TABLE t')).toEqual([{ n: 1 }]);

  await standby.promote();
  await standby.query('INSERT INTO t VALUES (2)');
  await Promise.all([primary.stop(), standby.stop()]);
  expect([primary.dataDir, standby.dataDir].filter(existsSync)).toEqual([]);
});

test('a test process that is killed leaves no frozen server, even under a closed folder', async () => {
  const closed = await scratchDir();
  await chmod(closed, 0o700);
  const program = `
    const { ScratchPostgres } = await import(${JSON.stringify(new URL('index.ts', import.meta.url))});
    const pg = await ScratchPostgres.start();
    pg.freeze();
    console.log(pg.dataDir);
    setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, ['-e', program], {
    env: { ...process.env, TMPDIR: closed },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const dataDir = String((await once(child.stdout, 'data'))[0]).trim();
  const processes = await processesOf(dataDir);
  expect(processes.length).toBeGreaterThan(3);

  child.kill('SIGKILL');
  await waitFor('the clean-up', () => !processes.some(isAlive) && !existsSync(dataDir));
  expect((await stat(closed)).mode & 0o777).toBe(0o700);
});

test('NATS has JetStream in the given domain, and comes back on its port', async () => {
  const nats = await ScratchNats.start({ domain: 'us-east' });
  await nats.restart();
  const socket = connect(nats.port, '127.0.0.1');
  const info = JSON.parse(String((await once(socket, 'data'))[0]).slice('INFO '.length));
  socket.destroy();
  await nats.stop();
  expect(info).toMatchObject({ jetstream: true, domain: 'us-east' });
});
