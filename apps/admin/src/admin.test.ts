import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { clusterStatusSchema } from '@probectl/contracts';
import { freePort, scratchDir, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { createService, type Service } from '@probectl/service';
import { admin } from './admin.ts';

const TOKEN = 'a'.repeat(32);
let service: Service | undefined;

async function start(environment = {}) {
  service = await createService(admin, {
    PROBECTL_REGION: 'us',
    PROBECTL_LOG_LEVEL: 'silent',
    PROBECTL_ADMIN_TOKEN: TOKEN,
    PROBECTL_DATABASE_URL: `postgres://probectl:x@127.0.0.1:${await freePort()}/probectl`,
    ...environment,
  });
  return service;
}
const get = (url = '/v1/cluster', token = TOKEN) =>
  service!.app.inject({ url, headers: { authorization: `Bearer ${token}` } });
const shard = async () => clusterStatusSchema.parse((await get()).json()).shards[0]!;

afterEach(() => service?.close());

test('it authenticates with no database, and names the shards it has', async () => {
  await start();
  expect((await get('/v1/cluster', 'b'.repeat(32))).statusCode).toBe(401);
  expect((await service!.app.inject({ url: '/v1/cluster' })).statusCode).toBe(401);
  expect((await get('/v1/cluster?shard=MAIN')).statusCode).toBe(200);
  expect((await get('/v1/cluster?shard=eu')).json()).toMatchObject({
    status: 404,
    detail: expect.stringContaining('main'),
  });
});

test('it answers whatever its keepers do, and says what is wrong with each', async () => {
  const keepers = createServer((request, response) => {
    const report = {
      version: 1,
      node: 'us/waiting',
      shard: 'main',
      phase: 'waiting',
      detail: 'no primary',
      held_data: false,
      handed_over: [],
    };
    if (request.url!.startsWith('/frozen')) return;
    if (request.url!.startsWith('/refusing')) response.statusCode = 401;
    response.end(request.url!.startsWith('/garbled') ? '<html>' : JSON.stringify(report));
  });
  await once(keepers.listen(0, '127.0.0.1'), 'listening');
  const nodes = ['waiting', 'frozen', 'refusing', 'garbled', 'misaddressed'].map((name) => ({
    name: `us/${name}`,
    postgres: { host: '127.0.0.1', port: 1 },
    keeper: `http://127.0.0.1:${(keepers.address() as AddressInfo).port}/${name}`,
  }));
  const file = join(await scratchDir(), 'topology.json');
  await writeFile(
    file,
    JSON.stringify({ shards: [{ name: 'main', first_primary: 'us/waiting', nodes }] }),
  );
  try {
    await expect(start({ PROBECTL_TOPOLOGY_FILE: file })).rejects.toThrow('set both or neither');
    await start({ PROBECTL_TOPOLOGY_FILE: file, PROBECTL_KEEPER_TOKEN: 'k'.repeat(32) });
    const status = await shard();
    expect(status).toMatchObject({ managed: true, writes_usable: false });
    expect(status.nodes.map(({ problem }) => problem)).toEqual([
      'waiting: no primary',
      expect.stringContaining('timed out'),
      expect.stringContaining('another PROBECTL_KEEPER_TOKEN'),
      expect.stringContaining('cannot read'),
      expect.stringContaining('fix the topology'),
    ]);
  } finally {
    keepers.close().closeAllConnections();
  }
});

test('with no topology it reports the configured hosts, and a dead primary at the next request', async () => {
  const primary = await ScratchPostgres.start();
  const standby = await primary.standby({ name: 'probectl_dr_eu' });
  try {
    const { app } = await start({
      PROBECTL_DATABASE_URL: primary.url(),
      PROBECTL_DATABASE_READ_URL: standby.url(),
    });
    await app.get(Cluster).shard().install();
    const healthy = await waitFor('both nodes', async () => {
      const status = await shard();
      return status.writes_usable && status.nodes[1]?.role === 'standby' && status;
    });
    expect(healthy).toMatchObject({
      managed: false,
      epoch: 1,
      primary: `127.0.0.1:${primary.port}`,
    });

    await primary.kill();
    expect(await shard()).toMatchObject({
      writes_usable: false,
      writes_reason: expect.any(String),
    });
    await waitFor('the primary to be marked', async () => !(await shard()).nodes[0]!.visible);
    expect(await shard()).not.toHaveProperty('rpo_seconds');
  } finally {
    await Promise.all([primary.stop(), standby.stop()]);
  }
});
