import { once } from 'node:events';
import { connect } from 'node:net';
import { Body, Controller, Get, Injectable, Module, Param, Post } from '@nestjs/common';
import { LIMITS, problemSchema } from '@probectl/contracts';
import { freePort, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { z } from 'zod';
import { bearerToken, BodyLimit, ClientSignal, createService, Drain } from '../index.ts';

const waiting: AbortSignal[] = [];
let release = Promise.withResolvers<void>();

@Injectable()
class Gate {
  async admit(request) {
    bearerToken(request);
  }
}

@Controller()
class Routes {
  constructor(
    readonly cluster: Cluster,
    readonly drain: Drain,
  ) {}

  @Post('things')
  create(@Body({ schema: z.strictObject({ interval: z.string() }) }) body) {
    return body;
  }

  @Get('things/:name')
  read(@Param('name') name) {
    return { name };
  }

  @Post('large')
  @BodyLimit(4 * LIMITS.requestBytes, Gate)
  large(@Body() body) {
    return { length: body.length };
  }

  @Post('write')
  write() {
    return this.cluster.shard().write(async () => ({}), { timeoutMs: 300 });
  }

  @Get('broken')
  broken() {
    throw new Error('an internal matter');
  }

  @Get('slow')
  async slow(@ClientSignal() signal) {
    waiting.push(signal);
    await release.promise;
    return { draining: this.drain.signal.aborted };
  }
}

@Module({ controllers: [Routes], providers: [Gate] })
class App {}

const logs: string[] = [];
async function start(environment = {}, options = {}) {
  const service = await createService(
    {
      name: 'test',
      defaultPort: 0,
      environment: z.object({}),
      nats: 'optional',
      module: () => App,
    },
    {
      PROBECTL_REGION: 'us-east',
      PROBECTL_DATABASE_URL: `postgres://u:p@127.0.0.1:${await freePort()}/x`,
      ...environment,
    },
    { logTo: { write: (line) => logs.push(line) }, ...options },
  );
  await service.app.listen(0, '127.0.0.1');
  return { ...service, url: await service.app.getUrl() };
}

let service: Awaited<ReturnType<typeof start>>;
const post = (body, headers = {}) => ({
  method: 'POST',
  body,
  headers: { 'content-type': 'application/json', ...headers },
});

async function rawExchange(text: string) {
  const socket = connect(Number(new URL(service.url).port), '127.0.0.1');
  socket.write(text);
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return String(reply);
}

beforeAll(async () => void (service = await start()));
afterAll(() => service.close());
afterEach(() => {
  release.resolve();
  release = Promise.withResolvers();
  waiting.length = 0;
});

test.each([
  [404, 'not_found', '/nowhere', {}],
  [400, 'invalid_url', '/things/%E0%A4', {}],
  [414, 'url_too_long', `/things/${'x'.repeat(3_000)}`, {}],
  [431, 'headers_too_large', '/things/x', { headers: { long: 'x'.repeat(20_000) } }],
  [400, 'invalid_json', '/things', post('{"an internal matter": hunter2}')],
  [400, 'invalid_json', '/things', post(Buffer.from('{"interval":"\xe9"}', 'latin1'))],
  [400, 'invalid_request', '/things', post('')],
  [400, 'body_too_deep', '/things', post('['.repeat(100_000))],
  [413, 'body_too_large', '/things', post(JSON.stringify(Array(60_000).fill(0)))],
  [415, 'unsupported_media_type', '/things', post('{}', { 'content-type': 'text/plain' })],
  [500, 'internal_error', '/broken', {}],
  [503, 'writer_unavailable', '/write', post('')],
])('answers %i %s as a problem', async (status, code, path, init) => {
  const response = await fetch(service.url + path, init);
  expect(response.status).toBe(status);
  expect(response.headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(response.headers.has('retry-after')).toBe(status === 503);
  const text = await response.text();
  expect(problemSchema.parse(JSON.parse(text))).toMatchObject({ status, code });
  expect(text).not.toMatch(/an internal matter|hunter2/);
});

test('logs what a 500 hides', async () => {
  await fetch(`${service.url}/broken`);
  expect(logs.join()).toContain('an internal matter');
});

test('names the wrong field and suggests the key that was meant', async () => {
  const response = await fetch(`${service.url}/things`, post('{"intervall":"1s"}'));
  expect((await response.json()).errors).toEqual([
    { field: 'interval', message: 'is required; add it' },
    { field: 'intervall', message: 'is not a known key; did you mean "interval"?' },
  ]);
});

test('takes a byte order mark, brackets within text, and the longest name', async () => {
  const body = { interval: `\\"${'['.repeat(99)}` };
  const created = await fetch(`${service.url}/things`, post(`\ufeff${JSON.stringify(body)}`));
  expect(await created.json()).toEqual(body);
  const name = `${'界'.repeat(197)}%?#`;
  const read = await fetch(`${service.url}/things/${encodeURIComponent(name)}`);
  expect(await read.json()).toEqual({ name });
});

test('refuses a large body before any of it is sent, unless the route and its gate allow it', async () => {
  const head = (path, framing) =>
    rawExchange(
      `POST ${path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n${framing}\r\n\r\n`,
    );
  expect(await head('/things', 'Content-Length: 2000000')).toMatch(/ 413 .*1048576 bytes/s);
  expect(await head('/large', 'Content-Length: 2000000')).toMatch(/^HTTP\/1.1 401/);
  expect(await head('/large', 'Transfer-Encoding: chunked')).toMatch(/^HTTP\/1.1 401/);
  const body = JSON.stringify('x'.repeat(2_000_000));
  const response = await fetch(`${service.url}/large`, post(body, { authorization: 'bearer t' }));
  expect(await response.json()).toEqual({ length: 2_000_000 });
});

test('signals a route whose client has left, and no other', async () => {
  const staying = fetch(`${service.url}/slow`);
  await waitFor('the first request', () => waiting[0]);
  const leave = new AbortController();
  const leaving = fetch(`${service.url}/slow`, { signal: leave.signal }).catch(() => {});
  await waitFor('the second request', () => waiting[1]);
  leave.abort();
  await leaving;
  await waitFor('the signal', () => waiting[1].aborted);
  release.resolve();
  await (await staying).text();
  expect(waiting[0].aborted).toBe(false);
});

test('measures requests by route, with the region on every metric', async () => {
  await fetch(`${service.url}/things/private-name`);
  const text = await (await fetch(`${service.url}/metrics`)).text();
  expect(text).toMatch(/^probectl_http_request_duration_seconds_count.*route="\/things\/:name"/m);
  expect(text).toMatch(/^probectl_cluster_writes_usable.* 0$/m);
  expect(text).not.toContain('private-name');
  const samples = text.split('\n').filter((line) => /^\w/.test(line));
  expect(samples.filter((line) => !line.includes('region="us-east"'))).toEqual([]);
});

test('finishes requests under way when it stops, and refuses new ones', async () => {
  const stopping = await start();
  const underWay = fetch(`${stopping.url}/slow`);
  await waitFor('the request', () => waiting[0]);
  const closed = stopping.close();
  expect(await (await fetch(`${stopping.url}/readyz`)).json()).toMatchObject({
    status: 'shutting_down',
  });
  expect(await (await fetch(`${stopping.url}/things/x`)).json()).toMatchObject({
    code: 'draining',
  });
  release.resolve();
  expect(await (await underWay).json()).toEqual({ draining: true });
  await closed;
});

test('cuts off a request that outlasts the drain', async () => {
  const stopping = await start({}, { drainTimeoutMs: 50 });
  const stuck = fetch(`${stopping.url}/slow`).catch(() => 'cut off');
  await waitFor('the request', () => waiting[0]);
  await stopping.close();
  expect(await stuck).toBe('cut off');
});

describe('on PostgreSQL', () => {
  let primary: ScratchPostgres;
  beforeAll(async () => void (primary = await ScratchPostgres.start()));
  afterAll(() => primary.stop());

  test('fails, to be restarted, when its pinned epoch is superseded', async () => {
    const url = await primary.createDatabase();
    const pinned = await start({ PROBECTL_DATABASE_URL: url, PROBECTL_FENCE_MODE: 'pinned' });
    const shard = pinned.app.get(Cluster).shard();
    await shard.install({ signal: AbortSignal.timeout(30_000) });
    await waitFor('a write', () => shard.write(async () => true));
    await primary.query(`SELECT cluster_promote('us-east')`, [], new URL(url).pathname.slice(1));
    expect(await pinned.failed).toMatch(/superseded/);
    await pinned.close();
  });

  test('is ready while any node serves reads, with no writer and no NATS', async () => {
    const standby = await primary.standby({ name: 'local' });
    const running = await start({
      PROBECTL_DATABASE_URL: primary.url(),
      PROBECTL_DATABASE_READ_URL: standby.url(),
      PROBECTL_NATS_URL: `nats://127.0.0.1:${await freePort()}`,
    });
    const readyz = async () => {
      const response = await fetch(`${running.url}/readyz`);
      return { code: response.status, body: await response.json() };
    };
    try {
      await running.app
        .get(Cluster)
        .shard()
        .install({ signal: AbortSignal.timeout(30_000) });
      await waitFor('both nodes', async () => {
        const { cluster } = (await readyz()).body;
        return cluster.writes_usable && cluster.reader.epoch;
      });
      const { body } = await readyz();
      expect(Object.keys(body)).toEqual(['status', 'cluster']);
      expect(body.cluster).not.toHaveProperty('status');
      expect(body.cluster.topology).toEqual({
        region: 'us-east',
        regions: ['us-east'],
        residency: null,
        replication_mode: 'sync',
        rpo_target_seconds: 0,
        rto_target_seconds: 60,
      });

      await primary.kill();
      await waitFor(
        'the writer to be missed',
        async () => !(await readyz()).body.cluster.writes_usable,
      );
      expect(await readyz()).toMatchObject({ code: 200, body: { status: 'ok' } });
      await standby.kill();
      await waitFor('not ready', async () => (await readyz()).code === 503);
      expect((await fetch(`${running.url}/healthz`)).status).toBe(200);
    } finally {
      await running.close();
      await standby.stop();
    }
  });
});
