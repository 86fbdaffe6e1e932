import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { freePort } from '@probectl/devstack/testing';

export interface Seen {
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly headers: IncomingMessage['headers'];
  readonly body: unknown;
}
type Answer = readonly [status: number, body: unknown] | 'drop' | 'hang';

const servers: Server[] = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** A server with scripted answers. `seen` has every request but those to /readyz. */
export async function scriptedServer(
  answer: (request: Seen) => Answer,
  ready: Answer = [200, {}],
): Promise<{ url: string; seen: Seen[]; readyCalls: Seen[] }> {
  const seen: Seen[] = [];
  const readyCalls: Seen[] = [];
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { method, url, headers } = request;
    const one = { method, url, headers, body: JSON.parse((await text(request)) || 'null') };
    (url === '/readyz' ? readyCalls : seen).push(one);
    const reply = url === '/readyz' ? ready : answer(one);
    if (reply === 'drop') request.socket.destroy();
    else if (reply !== 'hang') response.writeHead(reply[0]).end(JSON.stringify(reply[1]));
  };
  const server = createServer((request, response) => void serve(request, response));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, readyCalls };
}

/** A URL at which nothing listens, and no other test will. */
export async function stoppedServer(): Promise<string> {
  return `http://127.0.0.1:${await freePort()}`;
}

export function problem(status: number, code: string, more: object = {}): Answer {
  return [status, { type: 'about:blank', title: code, status, code, detail: 'No.', ...more }];
}
