import { once } from 'node:events';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { killAtExit, scratchDir, waitFor } from '../testing/index.ts';
import { ManagedProcess } from './managed-process.ts';
import { ProcessLog } from './process-log.ts';
import { isAlive, listProcesses } from './process-table.ts';
import { killTree, treeOf } from './process-tree.ts';

/** Like PostgreSQL, its child leads a session of its own. It also ignores SIGTERM. */
const FAMILY = `
  process.on('SIGTERM', () => {});
  require('node:child_process').spawn('sleep', ['120'], { detached: true, stdio: 'ignore' });
  console.log('up');`;

const started: ManagedProcess[] = [];
afterEach(() => Promise.all(started.splice(0).map((one) => one.kill())));

async function manage(file, ...args) {
  const logFile = join(await scratchDir(), 'p.log');
  const env = { PATH: process.env.PATH };
  const managed = new ManagedProcess({ name: 'p', logFile, env, prepare: () => ({ file, args }) });
  managed.on('change', () => killAtExit(managed.status.pid ?? undefined));
  started.push(managed);
  managed.start();
  return managed;
}

async function family() {
  const managed = await manage(process.execPath, '-e', FAMILY);
  await waitFor('its child', () => managed.logTail === 'up');
  const members = treeOf(managed.known);
  expect(members).toHaveLength(2);
  return { managed, members };
}

test('freeze, thaw and kill reach a child in another session, and the killed stay down', async () => {
  const { managed, members } = await family();
  managed.freeze();
  await waitFor('both to stop', () => treeOf(members).every(({ stopped }) => stopped));
  managed.thaw();
  await waitFor('both to run', () => treeOf(members).every(({ stopped }) => !stopped));
  await managed.kill();
  expect(members.filter(isAlive)).toEqual([]);
  expect(managed.status).toMatchObject({ state: 'killed', pid: null, crashes: 0 });
});

test('a stop ends even a frozen process that ignores it', async () => {
  const { managed, members } = await family();
  managed.freeze();
  await managed.stop(100);
  expect(members.filter(isAlive)).toEqual([]);
});

test('a crash takes its orphans with it before the restart', async () => {
  const { managed, members } = await family();
  managed.noteChildren(listProcesses());
  process.kill(managed.status.pid!, 'SIGKILL');
  expect(await once(managed, 'crash')).toMatchObject([{ name: 'p', cause: 'SIGKILL' }]);
  expect(members.filter(isAlive)).toEqual([]);
  await waitFor('the restart', () => managed.status.state === 'running' && managed.logTail);
});

test('restarts back off, and keep the last words', async () => {
  const managed = await manage('/bin/sh', '-c', 'echo broken >&2; exit 3');
  const [first] = await once(managed, 'crash');
  const [second] = await once(managed, 'crash');
  expect(first.cause).toBe('exit code 3');
  expect(second.retryMs).toBeGreaterThan(first.retryMs);
  expect(managed.logTail).toBe('broken');
});

test('a program that does not exist is a crash that says so', async () => {
  const managed = await manage('/nonexistent');
  expect(await once(managed, 'crash')).toMatchObject([{ cause: expect.stringMatching(/ENOENT/) }]);
});

test('a recorded id that another process now has is left alone', async () => {
  const { members } = await family();
  await killTree(members.map(({ pid }) => ({ pid, started: 'at another time' })));
  expect(treeOf(members).map(({ stopped }) => stopped)).toEqual([false, false]);
});

test('a log stays within its bound', async () => {
  const dir = await scratchDir();
  const log = new ProcessLog(join(dir, 'p.log'), 50_000);
  const lines = Array.from({ length: 1_000 }, (_, n) => `${'x'.repeat(995)} ${n}\n`);
  const output = Readable.from(lines);
  log.follow(output);
  await once(output, 'end');
  await log.close();
  const files = await readdir(dir);
  expect(files).toEqual(['p.log', 'p.log.1']);
  for (const file of files) expect((await stat(join(dir, file))).size).toBeLessThan(70_000);
  expect(log.tail).toMatch(/ 999$/);
});
