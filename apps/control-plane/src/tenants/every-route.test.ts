import { randomUUID } from 'node:crypto';
import { ROLES } from '@probectl/contracts';
import { saveIncidents } from '@probectl/metadata';
import { Bus } from '@probectl/service';
import { anIncident } from '../alerting/record/record.fixture.ts';
import {
  aChannel,
  aCheck,
  aWindow,
  everyOperation,
  problem,
  useServers,
  withoutEvaluator,
} from '../api.fixture.ts';

/** Stated here as well as in the routes, so that neither can loosen alone. The rest need an admin. */
const WEAKEST = {
  anybody: ['signIn', 'signOut', 'listSignInMethods'],
  viewer: [
    'createSignInLink',
    'getCheck',
    'getCluster',
    'getIncident',
    'getOverview',
    'getSession',
    'getSilence',
    'getStatusPage',
    'getTenant',
    'getUptime',
    'listAgents',
    'listChecks',
    'listIncidents',
    'listMaintenanceWindows',
    'listResults',
    'listSessionTenants',
    'listSilences',
    'listUptime',
    'scrapeChecks',
    'switchTenant',
  ],
  editor: [
    'acknowledgeIncident',
    'apply',
    'createChannel',
    'createCheck',
    'createSilence',
    'deleteChannel',
    'deleteCheck',
    'endSilence',
    'export',
    'getChannel',
    'listChannels',
    'putChannel',
    'putCheck',
    'testChannel',
    'tryCheck',
  ],
};
/** What is served and is not in /openapi.json. None of it takes a token. */
const UNDOCUMENTED = [
  'GET /*',
  'GET /healthz',
  'GET /metrics',
  'GET /openapi.json',
  'GET /readyz',
  'GET /status/*',
  'GET /v1/session/oidc',
  'GET /v1/session/oidc/callback',
];

const servers = useServers();
const served = new Set<string>();
let plane, unbound, victim;

const definition = {
  ...withoutEvaluator,
  configure(app) {
    app
      .getHttpAdapter()
      .getInstance()
      .addHook('onRoute', ({ method, url }) => {
        if (method !== 'HEAD') served.add(`${method} ${url.replace(/:(\w+)/g, '{$1}')}`);
      });
    return withoutEvaluator.configure(app);
  },
};

/** A tenant with one of everything, named `x` where it has a name, and `mark` somewhere in each. */
async function furnished(mark) {
  const admin = await plane.tenant();
  const owner = 'team';
  const created = async (path, body) => {
    const reply = await admin.post(path, body);
    expect(reply).toMatchObject({ status: 201 });
    return reply.body;
  };
  const check = await created('/v1/checks', aCheck('x', { owner, labels: { mark } }));
  await admin.post('/v1/apply', {
    channels: [aChannel('x', { owner, secret: mark })],
    maintenance: [aWindow(mark, { owner, match: { check: 'none' } })],
  });
  const agent = await created('/v1/agents', { name: 'x', location: mark });
  const token = await created('/v1/tokens', { name: 'x', role: 'viewer' });
  const member = await created('/v1/members', { email: `${mark}@example.com`, role: 'viewer' });
  const silence = await created('/v1/silences', {
    match: { check: 'none' },
    duration: '1h',
    comment: mark,
  });
  await admin.put('/v1/status-page', { published: false, title: mark, checks: [] });
  const incident = {
    ...anIncident(),
    id: randomUUID(),
    tenant_id: admin.id,
    about: check.id,
    labels: { mark },
  };
  await plane.shard().write((tx) => saveIncidents(tx, admin.id, [incident]));

  const outcome = { state: 'up', duration_ms: 1, timings: {} };
  const result = { check_id: check.id, check_revision: 1, slot_ms: Date.now(), outcome };
  const results = [{ ...result, agent_id: agent.id, agent: `${mark}-result`, location: mark }];
  await servers.answerAs('us-east', admin.id, {
    latest: ({ check_ids }) => ({ results, covered: check_ids.length }),
    history: () => ({ results, more: false }),
    agents: () => ({ agents: [] }),
    tally: () => ({ failure: mark }),
  });
  const ids = {
    tenants: admin.id,
    members: member.id,
    silences: silence.id,
    incidents: incident.id,
  };
  // A refusal may repeat an id that the request gave.
  const secrets = new RegExp([mark, check.id, agent.id, token.id].join('|'));
  return { admin, ids, secrets, agentToken: agent.token };
}

/** Every row of the tenant, in whichever table, or with no tenant every row of them all. */
async function rowsOf(tenantId = null) {
  const tables = await plane.sql(
    `SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'`,
  );
  const selects = [
    ...tables.map(({ table_name }) => [table_name, 'tenant_id']),
    ['tenants', 'id'],
  ].map(
    ([table, column]) =>
      `SELECT '${table}' || t::text FROM ${table} t WHERE coalesce(${column} = $1, true)`,
  );
  return plane.sql(`${selects.join(' UNION ALL ')} ORDER BY 1`, [tenantId]);
}

beforeAll(async () => {
  const url = await servers.pg.createDatabase();
  plane = await (await servers.start(url, {}, definition)).ready();
  unbound = await (await servers.start(url, { PROBECTL_DATABASE_URL: url }, definition)).ready();
  for (const { service } of [plane, unbound]) await service.app.get(Bus).connection;
  victim = await furnished('private');
});

test('every route is in /openapi.json with the role stated here, or is listed as taking no token', async () => {
  const { paths } = (await plane.as().get('/openapi.json')).body;
  for (const [path, methods] of Object.entries<any>(paths)) {
    for (const [method, { operationId, 'x-role': role = 'anybody' }] of Object.entries<any>(
      methods,
    )) {
      const [stated = 'admin'] =
        Object.entries(WEAKEST).find(([, ids]) => ids.includes(operationId)) ?? [];
      expect([operationId, role]).toEqual([operationId, stated]);
      served.delete(`${method.toUpperCase()} ${path}`);
    }
  }
  expect([...served].sort()).toEqual(UNDOCUMENTED);
});

test('with no token, a wrong one or too weak a role, every route reads and changes nothing', async () => {
  const { admin, ids, secrets, agentToken } = victim;
  const weaker = [await admin.issue('viewer'), await admin.issue('editor')];
  const strangers = [undefined, 'wrong', agentToken, admin.token.replace('_main_', '_mars_')];
  const before = await rowsOf();
  for (const { operationId, call, 'x-role': role } of await everyOperation(plane, ids)) {
    for (const [callers, refusal] of [
      [strangers.map((token) => plane.as(token)), problem(401, 'unauthorized')],
      [weaker.slice(0, ROLES.indexOf(role)), problem(403, 'forbidden')],
    ]) {
      for (const reply of await Promise.all(callers.map(call))) {
        expect([operationId, reply]).toMatchObject([operationId, refusal]);
        expect(reply.text).not.toMatch(secrets);
      }
    }
  }
  expect(await rowsOf()).toEqual(before);
});

test.each([
  ['that has nothing', () => plane.tenant(), () => plane],
  ['that has the same names', async () => (await furnished('own')).admin, () => plane],
  ['that has nothing, with no row-level security', () => plane.tenant(), () => unbound],
  [
    'that has the same names, with no row-level security',
    async () => (await furnished('own')).admin,
    () => unbound,
  ],
])(
  'as an admin of another tenant %s, every route reads and changes nothing',
  async (_, other, at) => {
    const { admin, ids, secrets } = victim;
    const stranger = at().as((await other()).token);
    const before = await rowsOf(admin.id);
    for (const { operationId, call } of await everyOperation(plane, ids)) {
      const { status, text } = await call(stranger);
      expect(`${operationId} ${status}`).toMatch(/ (2\d\d|40[349])$/);
      expect(`${operationId} ${text}`).not.toMatch(secrets);
    }
    expect((await stranger.post('/v1/apply', { prune_owners: ['team'] })).status).toBe(200);
    expect(await rowsOf(admin.id)).toEqual(before);
  },
);

test("the same requests all succeed for the tenant's weakest permitted role, so none missed its aim", async () => {
  const { admin, ids, secrets } = await furnished('private');
  const callers = {
    admin,
    editor: await admin.issue('editor'),
    viewer: await admin.issue('viewer'),
  };
  const operations = await everyOperation(plane, ids);
  const order = ['GET', 'POST', 'PUT', 'DELETE'];
  const shown = [];
  const refused = [];
  operations.sort((a, b) => order.indexOf(a.method) - order.indexOf(b.method));
  for (const { operationId, call, 'x-role': role } of operations) {
    const { status, text } = await call(callers[role]);
    if (status >= 300) refused.push(`${operationId} ${status}`);
    if (secrets.test(text)) shown.push(operationId);
  }
  expect(refused).toEqual([]);
  expect(shown).toEqual(
    expect.arrayContaining([
      'listResults',
      'getIncident',
      'getSilence',
      'listMembers',
      'getStatusPage',
      'getChannel',
    ]),
  );
});
