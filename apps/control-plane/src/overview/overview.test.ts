import { overviewSchema } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import { nextVersion, upsertChecks } from '@probectl/metadata';
import { aCheck, names, problem, useServers, withoutEvaluator } from '../api.fixture.ts';
import { judgeSnapshot, restMs } from './snapshot.ts';

const MINUTE_MS = 60_000;
const STATES = { u: 'up', d: 'down', g: 'degraded' };

const servers = useServers();
let plane;

beforeAll(async () => {
  const databaseUrl = await servers.pg.createDatabase();
  plane = await (await servers.start(databaseUrl, {}, withoutEvaluator)).ready();
});

/** Each check has `runs`, a letter a minute up to now, which us-east holds. eu-west is silent. */
async function tenantWith(checks) {
  const admin = await plane.tenant();
  const agent = (await admin.post('/v1/agents', { name: 'one', location: 'here' })).body;
  const versions = checks.map(({ name, labels, target = 'http://127.0.0.1:9/' }) =>
    nextVersion(aCheck(name, { interval: '60s', target, ...(labels && { labels }) })),
  );
  await plane.shard().write((tx) => upsertChecks(tx, admin.id, versions), { timeoutMs: 60_000 });
  const newestMs = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  const runsById = new Map<string, string>(versions.map(({ id }, n) => [id, checks[n].runs]));
  const resultsOf = (check_id) =>
    (runsById.get(check_id) ?? '')
      .split('')
      .map((letter, n, all) => ({
        ids: { check_id, agent_id: agent.id, location: 'here' },
        slot_ms: newestMs - (all.length - 1 - n) * MINUTE_MS,
        state: STATES[letter],
      }))
      .filter(({ state }) => state);
  const asked = { latest: 0, tally: 0 };
  await servers.answerAs('us-east', admin.id, {
    agents: () => ({ agents: [] }),
    latest({ check_ids }) {
      asked.latest += check_ids.length;
      const results = check_ids
        .flatMap((id) => resultsOf(id).slice(-1))
        .map(({ ids, slot_ms, state }) => {
          const outcome = { state, duration_ms: 7, timings: {} };
          return { ...ids, agent: 'one', check_revision: 1, slot_ms, outcome };
        });
      return { results, covered: check_ids.length };
    },
    tally({ check_ids }) {
      asked.tally += check_ids.length;
      const none = { up: 0, degraded: 0, down: 0, unknown: 0, digest: 0, latency: [] };
      const tallies = check_ids.flatMap(resultsOf).map(({ ids, slot_ms: ms, state }) => {
        return { ...ids, ...none, start_ms: ms, first_ms: ms, last_ms: ms, [state]: 1 };
      });
      return { tallies, more: false };
    },
  });
  return { admin, asked, newestMs };
}

test('what is failing comes first, with where and since when, and silence is not up', async () => {
  const { admin, newestMs } = await tenantWith([
    { name: 'a-fine', runs: 'udu' },
    { name: 'b-silent', runs: 'uu-----' },
    { name: 'c-slow', runs: 'ggg' },
    { name: 'd-broken', runs: 'du-udd' },
  ]);
  await admin.post('/v1/silences', { match: { check: 'c-*' }, duration: '1h' });
  const minutesAgo = (minutes) => new Date(newestMs - minutes * MINUTE_MS).toISOString();

  const overview = overviewSchema.parse((await admin.get('/v1/overview')).body);
  const counts = { up: 1, degraded: 1, down: 1, unknown: 1 };
  expect(overview).toMatchObject({
    counts,
    locations: [{ location: 'here', counts }],
    missing_regions: ['eu-west'],
  });
  expect(overview.items.map((row) => [row.name, row.state, row.since, !!row.muted_by])).toEqual([
    ['d-broken', 'down', minutesAgo(1), false],
    ['c-slow', 'degraded', undefined, true],
    ['b-silent', 'unknown', minutesAgo(5), false],
    ['a-fine', 'up', undefined, false],
  ]);
  expect(overview.items[0].locations[0].history).toEqual({
    from: minutesAgo(29),
    step_ms: MINUTE_MS,
    states: [...Array(24).fill(null), 'down', 'up', null, 'up', 'down', 'down'],
  });
});

test('filters combine, search finds no credential, and a tenant sees only its own', async () => {
  const { admin } = await tenantWith([
    { name: 'Café', runs: 'u', labels: { team: 'web', env: 'prod' } },
    { name: 'db', runs: 'd', labels: { team: 'data', env: 'prod' } },
    { name: 'pay', runs: 'u', labels: { team: 'a=b' }, target: 'http://u:hunter2@127.0.0.1:9/' },
  ]);
  const find = async (query) => names(await admin.get(`/v1/overview?${query}`));

  expect(await find('q=+CAFE%CC%81++prod')).toEqual(['Café']);
  expect(await find('label=team=web&label=team=a=b')).toEqual(['Café', 'pay']);
  expect(await find('label=env=prod&label=team=data')).toEqual(['db']);
  expect(await find('label=env=undefined')).toEqual([]);
  expect(await find('location=here')).toEqual(['db']);
  expect(await find('offset=1&limit=1')).toEqual(['Café']);
  expect(await find('q=hunter2')).toEqual([]);
  const prod = await admin.get('/v1/overview?label=env=prod&state=UP');
  expect(prod.body).toMatchObject({ matching: 1, found: { up: 1, down: 1 }, counts: { up: 2 } });
  expect(prod.body.labels).toContainEqual({ label: 'env=prod', checks: 2 });
  expect((await admin.get('/v1/overview')).text).not.toContain('hunter2');
  expect(await admin.get('/v1/overview?label=team')).toMatchObject(problem(400, 'invalid_request'));
  expect(names(await (await plane.tenant()).get('/v1/overview'))).toEqual([]);

  await admin.delete('/v1/checks/db');
  await waitFor('the deletion to show', async () => (await find('')).length === 2);
});

test('many tabs share each snapshot, and history is read only for the page', async () => {
  const checks = Array.from({ length: 1_200 }, (_, n) => ({
    name: `check-${n}`,
    runs: n === 999 ? 'ud' : 'uu',
  }));
  const { admin, asked } = await tenantWith(checks);
  const startedAt = performance.now();
  const replies = await Promise.all(Array.from({ length: 20 }, () => admin.get('/v1/overview')));
  const allowed = 1 + Math.floor((performance.now() - startedAt) / restMs(checks.length));

  for (const reply of replies) expect(names(reply)[0]).toBe('check-999');
  expect(replies[0].body.counts).toMatchObject({ up: 1_199, down: 1 });
  expect(asked.latest).toBeLessThanOrEqual(allowed * checks.length);
  expect(asked.tally).toBe(50);
});

test.each([
  [{ checks: 10, ageMs: 500, outdated: false }, 'show'],
  [{ checks: 10, ageMs: 500, outdated: true }, 'wait'],
  [{ checks: 10_000, ageMs: 4_000, outdated: true }, 'show'],
  [{ checks: 10_000, ageMs: 6_000, outdated: false }, 'renew'],
  [{ checks: 10_000, ageMs: 60_000, outdated: false }, 'wait'],
])('a snapshot with %j: %s', (age, verdict) => {
  expect(judgeSnapshot(age)).toBe(verdict);
});
