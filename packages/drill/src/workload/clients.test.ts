import { once } from 'node:events';
import { createServer } from 'node:http';
import { waitFor } from '@probectl/devstack/testing';
import { Clients } from './clients.ts';

test('waiting for the requests in flight includes a slow one, while others come and go', async () => {
  const held = Promise.withResolvers<() => void>();
  const server = createServer((request, response) => {
    const answer = () => void response.end('{}');
    if (request.url === '/v1/checks/unwatched') held.resolve(answer);
    else answer();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const over = new AbortController();
  const clients = new Clients([{ region: 'a', url, token: 't' }], over.signal);
  try {
    const release = await held.promise;
    let ended = false;
    const answered = clients.answered().then(() => (ended = true));
    await waitFor('later writes', () => clients.writes.length > 2);
    expect(ended).toBe(false);
    release();
    await answered;
  } finally {
    over.abort();
    await clients.stop();
    server.close().closeAllConnections();
  }
});
