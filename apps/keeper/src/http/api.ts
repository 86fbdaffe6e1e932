import { hash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type Server } from 'node:http';
import type { Problem } from '@probectl/contracts';
import { Registry } from 'prom-client';
import type { ManagedNode } from '../node/managed-node.ts';
import { renderMetrics } from './metrics.ts';

const MAX_CONNECTIONS = 512;
const REQUEST_TIMEOUT_MS = 10_000;

interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string;
}

export async function serveApi(node: ManagedNode): Promise<Server> {
  const options = { requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS };
  const server = createServer(options, (request, response) => {
    void route(node, request)
      .catch((error: Error) => problem(500, 'node_unreadable', error.message))
      .then(({ status, type, body }) => {
        if (status === 401) response.setHeader('www-authenticate', 'Bearer');
        response.writeHead(status, {
          'content-type': type,
          'content-length': Buffer.byteLength(body),
        });
        response.end(body);
      });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(node.config.listen), 'listening');
  return server;
}

async function route(node: ManagedNode, request: IncomingMessage): Promise<Reply> {
  switch (`${request.method} ${request.url?.split('?')[0]}`) {
    case 'GET /healthz':
      return json(200, { status: 'ok' });
    case 'GET /readyz': {
      const { phase, server } = await node.report();
      const ready = server?.term !== undefined && phase !== 'starting' && phase !== 'stopping';
      return json(ready ? 200 : 503, { status: ready ? 'ok' : 'error', phase });
    }
    case 'GET /metrics': {
      const body = await renderMetrics(await node.report(), node.status.failures);
      return { status: 200, type: Registry.PROMETHEUS_CONTENT_TYPE, body };
    }
    case 'GET /v1/node':
      return carriesToken(request, node.config.token)
        ? json(200, await node.report())
        : problem(401, 'unauthorized', 'Send PROBECTL_KEEPER_TOKEN as a bearer token.');
    default:
      return problem(
        404,
        'not_found',
        'A keeper serves GET /healthz, /readyz, /metrics and /v1/node.',
      );
  }
}

function carriesToken(request: IncomingMessage, token: string): boolean {
  const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));
}

function json(status: number, body: unknown): Reply {
  return { status, type: 'application/json', body: JSON.stringify(body) };
}

function problem(status: number, code: string, detail: string): Reply {
  const body: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? '',
    status,
    code,
    detail,
  };
  return { ...json(status, body), type: 'application/problem+json' };
}
