import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { killAtExit, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import {
  afterTest,
  createShard,
  note,
  openCluster,
  openLink,
  outcomeOf,
  readNotes,
  refused,
  startStandby,
  caughtUp,
} from '../shard.fixture.ts';

let server, db;
beforeAll(async () => (server = await ScratchPostgres.start()));
afterAll(() => server.stop());
beforeEach(async () => (db = await createShard(server)));

/** Accepts connections and says nothing. */
async function silentListener() {
  const sockets = new Set<any>();
  let accepted = 0;
  const listener = createServer((socket) => {
    accepted++;
    sockets.add(
      socket
        .resume()
        .on('error', () => {})
        .on('close', () => sockets.delete(socket)),
    );
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => {
    for (const socket of sockets) socket.destroy();
    listener.close();
  });
  return { port: (listener.address() as any).port, sockets, accepted: () => accepted };
}

test('more blackholed queries than the pool has slots each end, and writes resume when repointed', async () => {
  const endpoint = await openLink(server);
  const { shard } = openCluster({ url: db.url(endpoint) }, { tuning: { poolSize: 2 } });
  await Promise.all([shard.write(note('a')), shard.write(note('b'))]);

  const void_ = await silentListener();
  endpoint.retarget(void_.port);
  endpoint.blackhole();
  for (let call = 0; call < 5; call++) {
    await expect(shard.write(note('lost'), { timeoutMs: 100 })).rejects.toMatchObject({
      code: 'writer_unavailable',
    });
  }
  endpoint.retarget(server.port);
  endpoint.heal();
  await waitFor('a write', () => shard.write(note('c')));
  expect(await db.notes()).toEqual(['a', 'b', 'c']);
  await waitFor('no session to be left in a transaction', async () => {
    return (
      (await server.query(`SELECT FROM pg_stat_activity WHERE state = 'idle in transaction'`))
        .length === 0
    );
  });
});

test('a primary that vanishes is noticed by the probe, which frees the calls stuck on it', async () => {
  const endpoint = await openLink(server);
  const standby = await startStandby(server, 'near');
  const { shard } = openCluster(
    { url: db.url(endpoint), readUrl: db.url(standby) },
    { tuning: { probeIntervalMs: 200, probeTimeoutMs: 1_500, transactionTimeoutMs: 3_600_000 } },
  );
  await waitFor('a write', () => shard.write(note('a')));
  await caughtUp(standby, server);
  await shard.read(readNotes);

  endpoint.blackhole();
  const [writing, reading] = [outcomeOf(shard.write(note('b'))), shard.read(readNotes)];
  expect(await writing).toMatchObject(refused('unreachable'));
  expect(await reading).toEqual(['a']);
  expect(shard.status()).toMatchObject({
    writer: { role: 'unknown', epoch: undefined },
    reads_usable: true,
  });
});

test('a blackholed replica does not stop writes', async () => {
  const replica = await openLink(server);
  const { shard } = openCluster({ url: db.url(), readUrl: db.url(replica) });
  await shard.write(note('a'));
  replica.blackhole();
  await shard.write(note('b'));
  expect(await shard.read(readNotes, { prefer: 'replica' })).toEqual(['a', 'b']);
});

test('a shard that is silent at start is held closed while the others serve, and leaks no socket', async () => {
  const silent = await silentListener();
  const { cluster } = openCluster([{ url: db.url() }, { name: 'far', url: db.url(silent) }], {
    tuning: { probeTimeoutMs: 1_500 },
  });
  await waitFor('a write', () => cluster.shard('main').write(note('a')));
  await expect(cluster.shard('far').write(note('b'))).rejects.toMatchObject(refused('unreachable'));
  await expect(cluster.shard('far').read(readNotes)).rejects.toMatchObject({
    code: 'database_unavailable',
  });
  expect(cluster.health().shards).toMatchObject({
    main: { writes_usable: true },
    far: { writes_usable: false, highest_epoch: null },
  });
  expect(silent.accepted()).toBeGreaterThan(0);
  await waitFor('every socket to be closed', () => silent.sockets.size === 0);
});

test('a process told to stop during a blackhole exits by itself', async () => {
  const endpoint = await openLink(server);
  const program = `
    import { Cluster } from ${JSON.stringify(new URL('../../dist/index.js', import.meta.url))};
    const cluster = new Cluster({ region: 'a', shards: [{ name: 'main', url: process.env.URL }],
      tuning: { transactionTimeoutMs: 3_600_000, probeTimeoutMs: 3_600_000, leaseTtlMs: 3_600_000 } });
    cluster.start();
    process.once('SIGTERM', () => cluster.stop());
    cluster.shard().lease('busy', { everyMs: 10 }, (term) => term.write((tx) => {
      console.log('writing');
      return tx.query('SELECT pg_sleep(3600)');
    }));`;
  const child = spawn(process.execPath, ['-e', program], { env: { URL: db.url(endpoint) } });
  killAtExit(child.pid);
  await once(child.stdout, 'data');
  endpoint.blackhole();
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
