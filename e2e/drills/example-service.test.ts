import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { startExample } from './example.fixture.ts';

test("ha-core's example rides out a failover with no restart, and stops cleanly", async () => {
  const first = await ScratchPostgres.start();
  const second = await first.standby({ name: 'second' });
  const hosts = `127.0.0.1:${first.port},127.0.0.1:${second.port}`;
  const { call, visits, stop } = await startExample({
    DATABASE_URL: first.url().replace(/@[^/]+/, `@${hosts}`),
  });
  expect((await call('POST', '/')).status).toBe(200);
  await waitFor('the standby', async () => (await second.query('TABLE visits')).length);

  await first.stop();
  const refused = await call('POST', '/');
  expect([refused.status, JSON.parse(refused.text).code]).toEqual([503, 'writer_unavailable']);
  expect(await visits()).toBe(1);

  await second.promote();
  await waitFor('a write', async () => (await call('POST', '/')).status === 200);
  expect(await visits()).toBe(2);
  expect(await stop()).toEqual([0, null]);
  await second.stop();
});
