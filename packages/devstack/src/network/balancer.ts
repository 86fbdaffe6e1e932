import { once } from 'node:events';
import {
  createServer,
  request as forward,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import type { Identity } from '@probectl/contracts';
import { LOOPBACK } from './ports.ts';

const CONNECT_TIMEOUT_MS = 2_000;
const MAX_CONNECTIONS = 1_024;

export interface Backend {
  readonly host: string;
  readonly port: number;
}

/**
 * What stands before a region's replicas in production: it gives each HTTP request to the next of
 * `backends` that accepts a connection. If none does, it hangs up, as a dead region would. With an
 * identity, both sides speak TLS.
 */
export async function openBalancer(
  listenPort: number,
  backends: () => Backend[],
  identity?: Identity,
): Promise<Server> {
  /** By method, or an agent's polls and batches, coming in turn, would each keep to one replica. */
  const turns = new Map<string | undefined, number>();
  const server = identity ? createTlsServer(identity) : createServer();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const turn = turns.get(request.method) ?? 0;
    turns.set(request.method, turn + 1);
    const all = backends();
    const first = turn % all.length;
    void connectToAny([...all.slice(first), ...all.slice(0, first)]).then((socket) => {
      if (socket && !response.destroyed) {
        return relay(request, response, identity ? connectTls({ socket, host: LOOPBACK }) : socket);
      }
      socket?.destroy();
      response.destroy();
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(listenPort, LOOPBACK), 'listening');
  return server;
}

async function connectToAny(backends: readonly Backend[]): Promise<Socket | undefined> {
  for (const backend of backends) {
    const socket = connect({ ...backend, noDelay: true });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
      return socket;
    } catch {
      socket.destroy();
    }
  }
  return undefined;
}

function relay(request: IncomingMessage, response: ServerResponse, socket: Socket): void {
  const { method, url: path, headers } = request;
  const onward = forward({ method, path, headers, createConnection: () => socket }, (reply) => {
    // How long a replica keeps an idle connection says nothing of this one, so the server's own are sent.
    const { connection, 'keep-alive': _, ...passed } = reply.headers;
    if (connection === 'close') response.setHeader('connection', connection);
    response.writeHead(reply.statusCode ?? 502, passed);
    pipeline(reply, response, () => {});
  });
  onward.on('error', () => response.destroy());
  // Not `onward`, which once it is answered would leave the socket open for a next request.
  response.on('close', () => socket.destroy());
  request.pipe(onward);
}
