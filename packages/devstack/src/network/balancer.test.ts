import { once } from 'node:events';
import { createServer } from 'node:http';
import { waitFor } from '../wait-for.ts';
import { openBalancer } from './balancer.ts';
import { freePort, LOOPBACK } from './ports.ts';

test('a request leaves no connection open to its replica', async () => {
  const open = new Set();
  await using replica = createServer({ keepAliveTimeout: 600_000 }, (_, reply) => reply.end('ok'));
  replica.on('connection', (socket) => open.add(socket.on('close', () => open.delete(socket))));
  await once(replica.listen(0, LOOPBACK), 'listening');
  const port = await freePort();
  await using _ = await openBalancer(port, () => [
    { host: LOOPBACK, port: replica.address().port },
  ]);

  for (const init of [{}, { method: 'POST', body: 'a' }, {}])
    expect(await (await fetch(`http://${LOOPBACK}:${port}/`, init)).text()).toBe('ok');
  await waitFor('the connections to close', () => open.size === 0, { timeoutMs: 10_000 });
});

test('a client is told how long the balancer keeps its connection, not how long a replica would', async () => {
  await using replica = createServer({ keepAliveTimeout: 600_000 }, ({ url }, reply) => {
    if (url === '/last') reply.setHeader('connection', 'close');
    reply.end();
  });
  await once(replica.listen(0, LOOPBACK), 'listening');
  const port = await freePort();
  await using balancer = await openBalancer(port, () => [
    { host: LOOPBACK, port: replica.address().port },
  ]);
  const headersOf = async (path) => (await fetch(`http://${LOOPBACK}:${port}${path}`)).headers;

  expect((await headersOf('/')).get('keep-alive')).toBe(
    `timeout=${balancer.keepAliveTimeout / 1_000}`,
  );
  expect((await headersOf('/last')).get('connection')).toBe('close');
});
