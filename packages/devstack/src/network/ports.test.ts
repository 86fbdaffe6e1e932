import { once } from 'node:events';
import { createServer } from 'node:net';
import { freePort } from './ports.ts';

test('a claimed port is not given out again, though nothing listens on it', async () => {
  const port = await freePort();
  expect(port).toBeLessThan(32_768);
  expect(await freePort(port)).not.toBe(port);
});

test('a preferred port is kept only while it is free', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as any;
  expect(await freePort(port)).not.toBe(port);
  server.close();
});
