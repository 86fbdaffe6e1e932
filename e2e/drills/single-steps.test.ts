// Promoting by other means, with no keeper and no admin: only the CLI and a database URL.
import { randomUUID } from 'node:crypto';
import { freePort, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { client, probectl, startApp } from './probectl.fixture.ts';

const cluster = (url, ...args) =>
  probectl(['cluster', ...args, '--json'], { PROBECTL_DATABASE_URL: url });

test('fence, promote, verify and publish open a promoted standby, and only in that order', async () => {
  const old = await ScratchPostgres.start();
  const next = await old.standby({ name: 'next' });
  const [port, token] = [await freePort(), randomUUID()];
  const both = old.url().replace(/@[^/]+/, `@127.0.0.1:${old.port},127.0.0.1:${next.port}`);
  const service = startApp('control-plane', {
    PROBECTL_LISTEN: `127.0.0.1:${port}`,
    PROBECTL_REGION: 'us-east',
    PROBECTL_DATABASE_URL: both,
    PROBECTL_NATS_URL: `nats://127.0.0.1:${await freePort()}`,
    PROBECTL_BOOTSTRAP_TOKEN: token,
  });
  const write = async () =>
    (
      await client(`http://127.0.0.1:${port}`, token)('PUT', '/v1/checks/a', {
        target: 'tcp://127.0.0.1:9',
      })
    ).status;
  await waitFor('a write', async () => (await write()) < 300);
  await old.query('UPDATE cluster_state SET managed = true');
  await waitFor(
    'the standby',
    async () => (await next.query('SELECT FROM cluster_state WHERE managed')).length,
  );

  const empty = await cluster(await old.createDatabase(), 'verify');
  expect([empty.code, empty.json.error.code]).toEqual([1, 'verify_failed']);
  await old.stop();
  const unreachable = await cluster(old.url(), 'verify');
  expect(unreachable.code).toBe(3);
  expect(unreachable.stdout + unreachable.stderr).not.toContain(old.password);
  expect((await cluster(both, 'status')).json.shards).toMatchObject([
    {
      epoch: 1,
      writes_usable: false,
      nodes: [{ role: 'unknown', visible: false }, { role: 'standby' }],
    },
  ]);
  expect((await cluster(both, 'fence', '--expect-epoch', '1')).stderr).toContain('is a standby');

  await next.promote();
  expect((await cluster(both, 'fence')).code).toBe(2);
  expect((await cluster(both, 'publish', '--expect-epoch', '1')).code).toBe(1);
  expect((await cluster(both, 'fence', '--expect-epoch', '1', '--region', 'eu-west')).json).toEqual(
    { ok: true, epoch: 2 },
  );
  expect(await write()).toBe(503);
  expect((await cluster(both, 'promote', '--expect-epoch', '2')).json.sequences).toHaveLength(1);
  expect((await cluster(both, 'verify')).json.ok).toBe(true);
  expect((await cluster(both, 'publish', '--expect-epoch', '2')).code).toBe(0);
  expect(await write()).toBe(200);
  await service.stop();
  await next.stop();
});
