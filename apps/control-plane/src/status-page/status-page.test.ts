import { publicStatusSchema } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import { saveIncidents } from '@probectl/metadata';
import { Bus } from '@probectl/service';
import { anIncident, CHECK } from '../alerting/record/record.fixture.ts';
import { aCheck, BOOTSTRAP, useServers, withoutEvaluator } from '../api.fixture.ts';
import { publicStatus } from './public-status.ts';
import { percent, renderPage } from './render-page.ts';

const DAY_MS = 86_400_000;
/** In everything that the public must not see. */
const PRIVATE = 'internal';
const MARKUP = `<img src=x onerror="alert('&')">`;

const servers = useServers();
let databaseUrl, plane;

beforeAll(async () => {
  databaseUrl = await servers.pg.createDatabase();
  plane = await (await servers.start(databaseUrl, {}, withoutEvaluator)).ready();
  await plane.service.app.get(Bus).connection;
});

/** A tenant that has published a check that is down and one with no results, and has kept a third back. */
async function aPublisher() {
  const admin = await plane.tenant();
  const agent = (await admin.post('/v1/agents', { name: PRIVATE, location: PRIVATE })).body;
  const [shop, , hidden] = await Promise.all(
    ['shop', 'mail', 'hidden'].map(async (name) => {
      const more = { target: `http://127.0.0.1:9/${PRIVATE}`, labels: { team: PRIVATE } };
      return (await admin.post('/v1/checks', aCheck(`${PRIVATE}-${name}`, more))).body;
    }),
  );
  const incidents = [shop, hidden].map(({ id }) => ({
    ...anIncident({ [PRIVATE]: 1 }),
    id,
    about: id,
    tenant_id: admin.id,
    name: PRIVATE,
    reason: PRIVATE,
  }));
  await plane.shard().write((tx) => saveIncidents(tx, admin.id, incidents));

  const asked = { latest: 0, tally: 0 };
  const who = { check_id: shop.id, agent_id: agent.id, location: PRIVATE };
  const outcome = {
    state: 'down',
    duration_ms: 1,
    timings: {},
    error: { code: 'status', message: PRIVATE },
  };
  await servers.answerAs('us-east', admin.id, {
    agents: () => ({ agents: [] }),
    latest({ check_ids }) {
      asked.latest++;
      const result = { ...who, agent: PRIVATE, check_revision: 1, slot_ms: Date.now(), outcome };
      return { results: [result], covered: check_ids.length };
    },
    tally({ edges_ms }) {
      asked.tally++;
      const start_ms = edges_ms.at(-3);
      const slots = {
        start_ms,
        first_ms: start_ms,
        last_ms: start_ms + DAY_MS / 2 - 60_000,
        digest: 1,
      };
      const counts = { up: 540, degraded: 0, down: 180, unknown: 0, latency: [] };
      return { tallies: [{ ...who, ...slots, ...counts }], more: false };
    },
  });
  const page = {
    published: true,
    title: MARKUP,
    description: MARKUP,
    checks: [
      { check: `${PRIVATE}-shop`, display_name: 'Shop' },
      { check: `${PRIVATE}-mail`, display_name: MARKUP, group: MARKUP },
    ],
  };
  const { path } = (await admin.put('/v1/status-page', page)).body;
  return { admin, page, path, asked };
}

test('a page shows what was chosen and nothing else, and what users wrote stays text', async () => {
  const { path } = await aPublisher();
  const [html, json] = [await plane.as().get(path), await plane.as().get(`${path}?format=json`)];
  expect(publicStatusSchema.parse(json.body)).toEqual(json.body);
  expect(json.body).toMatchObject({
    state: 'down',
    partial: true,
    checks: [
      { name: 'Shop', state: 'down', uptime: 0.75 },
      { name: MARKUP, state: 'unknown', uptime: null },
    ],
    incidents: [{ check: 'Shop', state: 'down' }],
  });
  const { days } = json.body.checks[0];
  expect(days).toHaveLength(90);
  expect(days.slice(-2)).toMatchObject([{ uptime: 0.75, coverage: 0.5 }, { uptime: null }]);
  expect(html.text + json.text).not.toMatch(/internal|127\.0|-east|-west|[\da-f]{8}-[\da-f]{4}-/);
  expect(html.text).toContain('&#60;img src=x onerror=&#34;');
  expect(html.text).not.toContain('<img');
  expect(html.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; style-src 'sha256-/,
  );
});

test('a page is there only while published, and follows its checks', async () => {
  const { admin, page, path } = await aPublisher();
  const absent = await plane.as().get('/status/nobody');
  expect(await plane.as().get('/status/default')).toMatchObject({ status: 404, text: absent.text });
  expect((await plane.as(BOOTSTRAP).get('/v1/status-page')).body).toMatchObject({
    published: false,
    checks: [],
  });
  const foreign = await plane.as(BOOTSTRAP).put('/v1/status-page', page);
  expect(foreign.body.errors[1]).toMatchObject({ field: 'checks[1].check' });

  expect((await plane.as().get(`${path.toUpperCase().replace('STATUS', 'status')}/`)).status).toBe(
    200,
  );
  await admin.put(`/v1/checks/${PRIVATE}-shop`, aCheck('renamed'));
  await admin.delete(`/v1/checks/${PRIVATE}-mail`);
  const read = (await admin.get('/v1/status-page')).body;
  expect(read.checks).toEqual([{ check: 'renamed', display_name: 'Shop' }]);
  await admin.put('/v1/status-page', { ...read, published: false });
  expect(await plane.as().get(path)).toMatchObject({ status: 404, text: absent.text });
});

test('with no primary a crowd is served from one reading, and whoever hurries is held back alone', async () => {
  const { path, asked } = await aPublisher();
  await plane.service.close();
  const standby = await servers.pg.standby({ name: 'replica' });
  await servers.pg.kill();
  const environment = {
    PROBECTL_DATABASE_READ_URL: standby.url({ database: new URL(databaseUrl).pathname.slice(1) }),
    PROBECTL_PUBLIC_REQUESTS_PER_SECOND: '20',
  };
  const { service } = await (
    await servers.start(databaseUrl, environment, withoutEvaluator)
  ).ready();
  await service.app.get(Bus).connection;
  // All come through one proxy.
  const read = async (reader, n) => {
    const headers = { 'x-forwarded-for': `203.0.113.${reader}` };
    return (await service.app.inject({ url: `${path}?${n}`, headers })).statusCode;
  };
  const crowd = (size, readerOf) =>
    Promise.all(Array.from({ length: size }, (_, n) => read(readerOf(n), n)));
  expect(await crowd(60, (n) => n)).toEqual(Array(60).fill(200));
  expect(asked).toEqual({ latest: 1, tally: 1 });
  await waitFor('a refusal', async () => (await crowd(60, () => 100)).includes(429));
  expect(await read(101, 0)).toBe(200);
  await service.close();
  await standby.stop();
});

test.each([
  [[], 'unknown'],
  [['up', undefined], 'unknown'],
  [['unknown', 'degraded'], 'degraded'],
  [['up', 'up'], 'up'],
])('checks that are %j make a page %s', (states, expected) => {
  const entries = states.map((_, n) => ({ check_id: `${n}`, display_name: 'A' }));
  const seen = {
    states: new Map(Object.entries(states)),
    histories: new Map(),
    incidents: [],
    nowMs: 0,
  };
  const status = publicStatus({ title: 'T', entries }, seen);
  expect(status.state).toBe(expected);
  expect(renderPage(status).includes('All systems operational')).toBe(expected === 'up');
});

test('a check that is up again is shown down until its incident is resolved', () => {
  const page = { title: 'T', entries: [{ check_id: CHECK, display_name: 'A' }] };
  const stateWith = (...incidents) =>
    publicStatus(page, {
      states: new Map([[CHECK, 'up']]),
      histories: new Map(),
      incidents,
      nowMs: 0,
    }).checks[0].state;
  expect(stateWith(anIncident(undefined, { kind: 'degraded' }), anIncident())).toBe('down');
  expect(stateWith({ ...anIncident(), resolution: { at_ms: 1 } })).toBe('up');
});

test('one failure in a million is not 100%', () => {
  expect([1, 0.999_999, 0.29, 0].map(percent)).toEqual(['100%', '99.99%', '29%', '0%']);
});
