import { randomUUID } from 'node:crypto';
import { connect } from '@nats-io/transport-node';
import { querySubject } from '@probectl/contracts';
import { ScratchNats, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { createTenant, createToken, generateToken } from '@probectl/metadata';
import { createService } from '@probectl/service';
import { Alerting } from './alerting/alerting.ts';
import { controlPlane } from './control-plane.ts';

export const BOOTSTRAP = 'bootstrap-token-for-these-tests';

export const aCheck = (name, more = {}) => ({ name, target: 'http://127.0.0.1:9/', ...more });
export const aChannel = (name, more = {}) => ({
  name,
  type: 'webhook',
  url: 'http://127.0.0.1:9/',
  ...more,
});
export const aWindow = (name, more = {}) => ({
  name,
  match: { all: true },
  timezone: 'UTC',
  from: '02:00',
  until: '03:00',
  ...more,
});
export const problem = (status, code) => ({ status, body: { code } });
export const names = (reply) => reply.body.items.map(({ name }) => name);
export const statuses = (replies) => replies.map(({ status }) => status).sort((a, b) => a - b);

/** An evaluator asks the regions for results, and changes incidents, at times of its own. */
export const withoutEvaluator = {
  ...controlPlane,
  configure(app) {
    app.get(Alerting).onApplicationBootstrap = () => {};
    return controlPlane.configure(app);
  },
};

/** Real PostgreSQL and NATS for one file's tests, and the control planes started on them. */
export function useServers() {
  const running = [];
  let nats;
  const servers = {
    environment: (databaseUrl) => ({
      PROBECTL_REGION: 'us-east',
      PROBECTL_REGIONS: 'us-east,eu-west',
      PROBECTL_REPLICATION_MODE: 'async',
      // Row-level security does not bind a superuser.
      PROBECTL_DATABASE_URL: databaseUrl.replace(
        `//postgres:${servers.pg.password}@`,
        '//service:service@',
      ),
      PROBECTL_NATS_URL: servers.nats.url,
      PROBECTL_BOOTSTRAP_TOKEN: BOOTSTRAP,
      PROBECTL_LOG_LEVEL: process.env.PROBECTL_LOG_LEVEL ?? 'silent',
    }),
    /** Listens at once; `ready` waits until the bootstrap token works. */
    async start(databaseUrl, environment = {}, definition = controlPlane) {
      const service = await createService(definition, {
        ...servers.environment(databaseUrl),
        ...environment,
      });
      running.push(service);
      await service.app.listen(0, '127.0.0.1');
      const url = await service.app.getUrl();
      const as = (token) => client(url, token);
      const plane = {
        url,
        as,
        service,
        shard: (name) => service.app.get(Cluster).shard(name),
        sql: (text, values) =>
          servers.pg.query(text, values, new URL(databaseUrl).pathname.slice(1)),
        async ready(token = BOOTSTRAP) {
          await waitFor(
            'the seeds',
            async () => (await as(token).get('/v1/agents')).status === 200,
          );
          return plane;
        },
        /** A new tenant's admin. */
        async tenant(shard = 'main') {
          const token = generateToken('user', shard);
          const id = await plane.shard(shard).write(async (tx) => {
            const tenant = await createTenant(tx, randomUUID());
            await createToken(tx, tenant.id, { name: 'first', role: 'admin', token });
            return tenant.id;
          });
          return { ...as(token), id };
        },
      };
      return plane;
    },
    /** Answers a tenant's queries for a region, by kind. A kind that it lacks gets no reply. */
    async answerAs(region, tenantId, answers) {
      const { host, username, password } = new URL(servers.nats.url);
      nats ??= await connect({
        servers: host,
        ...(username && { user: username, pass: password }),
      });
      const subscription = nats.subscribe(querySubject(region, tenantId, '*'), {
        callback: (_, message) => {
          const answer = answers[message.subject.split('.').at(-1)];
          if (!answer) return;
          void Promise.resolve(answer(message.json())).then((reply) =>
            message.respond(JSON.stringify(reply)),
          );
        },
      });
      await nats.flush();
      return subscription;
    },
  };
  beforeAll(async () => {
    [servers.pg, servers.nats] = await Promise.all([
      ScratchPostgres.start(),
      ScratchNats.start({ domain: 'us-east' }),
    ]);
    await servers.pg.query(
      `CREATE ROLE service LOGIN PASSWORD 'service' IN ROLE pg_monitor;
       GRANT CREATE ON SCHEMA public TO service`,
      [],
      'template1',
    );
  });
  afterAll(async () => {
    await Promise.all(running.map((service) => service.close()));
    await nats?.close();
    await Promise.all([servers.pg.stop(), servers.nats.stop()]);
  });
  return servers;
}

function client(url, token) {
  async function send(method, path, body, key, more = {}) {
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(key !== undefined && { 'idempotency-key': key }),
        ...more,
      },
      ...(body !== undefined && { body: JSON.stringify(body) }),
    });
    const { status, headers } = response;
    const text = await response.text();
    const isJson = /[/+]json/.test(headers.get('content-type') ?? '');
    return { status, headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  return {
    token,
    send,
    get: (path) => send('GET', path),
    post: (path, body, key) => send('POST', path, body, key),
    put: (path, body, key) => send('PUT', path, body, key),
    delete: (path, key) => send('DELETE', path, undefined, key),
    /** Another token of the same tenant. */
    async issue(role, name = role) {
      return client(url, (await send('POST', '/v1/tokens', { name, role })).body.token);
    },
    /** Every item of a list, following its cursors. */
    async all(path, limit) {
      const items = [];
      for (let cursor = ''; cursor !== null;) {
        const { body } = await send(
          'GET',
          `${path}?limit=${limit}${cursor && `&cursor=${cursor}`}`,
        );
        items.push(...body.items);
        cursor = body.next;
      }
      return items;
    },
  };
}

const NEED_NO_WRITER = new Set(['testChannel', 'switchTenant', 'createSignInLink', 'tryCheck']);

/**
 * Every operation in /openapi.json that needs a role (with `open`, the others too), with a request that it would accept.
 * It aims at what is named `x`, and at `ids`, which go by the collection: `{ silences: … }`.
 */
export async function everyOperation(plane, ids = {}, { open = false } = {}) {
  const { paths } = (await plane.as().get('/openapi.json')).body;
  const bodies = {
    createChannel: aChannel('new'),
    putChannel: aChannel('x'),
    createCheck: aCheck('new'),
    putCheck: aCheck('x', { interval: '5s' }),
    apply: { checks: [aCheck('applied')] },
    createAgent: { name: 'new', location: 'a' },
    acknowledgeIncident: { note: 'mine' },
    createSilence: { match: { check: 'x' }, duration: '1h' },
    createToken: { name: 'new', role: 'viewer' },
    createMember: { email: 'new@example.com', role: 'viewer' },
    updateMember: { role: 'admin' },
    putStatusPage: { published: false, title: 'New', checks: [] },
    signIn: { token: 'unknown-token-for-these-tests' },
    switchTenant: { tenant: ids.tenants ?? randomUUID() },
    tryCheck: aCheck('tried', { target: plane.url }),
  };
  return Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods)
      .filter(([, operation]) => open || operation['x-role'])
      .map(([verb, operation]) => {
        const [method, body] = [verb.toUpperCase(), bodies[operation.operationId]];
        const path = template
          .replace('{name}', 'x')
          .replace(/([\w-]+)\/\{id\}/, (_, list) => `${list}/${ids[list] ?? randomUUID()}`);
        return {
          ...operation,
          method,
          path,
          body,
          writes: method !== 'GET' && !NEED_NO_WRITER.has(operation.operationId),
          takesBody: body !== undefined,
          call: (caller) => caller.send(method, path, body),
        };
      }),
  );
}

/**
 * Makes requests truly overlap: each waits to append its audit event, or behind one that does,
 * until all are under way.
 */
export async function race(plane, requests) {
  const blocked = async () => {
    const waiting = await plane.sql(
      `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()`,
    );
    return waiting.length;
  };
  const replies = [];
  await plane.shard().write(
    async (tx) => {
      await tx.query('LOCK audit_events IN EXCLUSIVE MODE');
      for (const request of requests) {
        replies.push(request());
        await waitFor('a request to block', async () => {
          await tx.query('SELECT');
          return (await blocked()) >= replies.length;
        });
      }
    },
    { timeoutMs: 30_000 },
  );
  return Promise.all(replies);
}
