import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect as dial, createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { connect } from '@nats-io/transport-node';
import { RESULTS_PATH } from '@probectl/contracts';
import { scratchDir, waitFor } from '@probectl/devstack/testing';
import { ClusterStack } from './cluster.fixture.ts';
import { Search } from './markers.fixture.ts';
import { client, probectl, serve, startApp } from './probectl.fixture.ts';

const [AWAY, HOME] = ['us-east', 'eu-west'];
const KINDS = ['check', 'target', 'label', 'error', 'agent', 'channel', 'reader'];
const SLOW_MS = 600_000;
/** Through SQL too, since PostgreSQL compresses long values in its files. */
const EVERY_ROW = `SELECT query_to_xml(format('TABLE %I.%I', schemaname, tablename), true, false, '')::text AS rows
  FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`;

const soon = (what, condition) => waitFor(what, condition, { timeoutMs: 120_000 });
const cleanUps = [];
/** What reaches the other region over the network, by the way it came. */
const heard = { 'wire: NATS': [], 'wire: API': [], 'wire: ingest': [] };
let stack, doors, siloed, ordinary;

const secondNode = () => `${HOME}/${siloed.shard}-postgres-2`;

/** Stands where geo-DNS would lead: before a service of the other region. */
async function startDoor(url: string, record: Buffer[]): Promise<string> {
  const door = createServer((caller) => {
    const service = dial(Number(new URL(url).port), '127.0.0.1');
    caller.on('data', (data) => record.push(data));
    caller.on('error', () => service.destroy()).pipe(service);
    service.on('error', () => caller.destroy()).pipe(caller);
  });
  await once(door.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => door.close());
  return `http://127.0.0.1:${door.address().port}`;
}

/** A tenant whose CLI and agent know only the other region, with a check that fails and pages. */
async function startTenant(name: string, ...options: string[]) {
  const markers: any = Object.fromEntries(
    KINDS.map((kind) => [kind, `m${randomBytes(8).toString('hex')}`]),
  );
  const { token, shard } = (await stack.must('tenant', 'create', name, ...options, '--json')).json;
  const pages = [];
  const site = await serve(async (request, response) => {
    if (request.method === 'POST') pages.push(await json(request));
    response.end(JSON.stringify({ status: markers.error }));
  });
  cleanUps.push(site.stop);
  const cli = async (...args: string[]) => {
    const run = await probectl([...args, '--json'], {
      PROBECTL_URL: doors.api,
      PROBECTL_TOKEN: token,
    });
    expect(run).toMatchObject({ code: 0 });
    return run.json;
  };
  const check = {
    name: markers.check,
    target: `${site.url}/${markers.target}`,
    interval: '1s',
    labels: { team: markers.label },
    expect: { json: { '$.status': 'ok' } },
    alert: { channels: [markers.channel] },
  };
  const channels = [{ name: markers.channel, type: 'webhook', url: site.url }];
  const file = await stack.write(`${name}.json`, JSON.stringify({ checks: [check], channels }));
  await cli('apply', '-f', file);
  const agentToken = (await cli('agent', 'create', markers.agent, '--location', 'paris')).token;
  const agent = startApp('agent', {
    PROBECTL_INGEST_URL: doors.ingest,
    PROBECTL_AGENT_TOKEN: agentToken,
    PROBECTL_AGENT_ALLOW: '127.0.0.1',
    PROBECTL_DATA_DIR: await scratchDir(),
  });
  cleanUps.push(agent.stop);
  const apiAs = (bearer: string) => client(stack.file.regions[HOME].api[0], bearer);
  const api = apiAs(token);
  const reader = await api('POST', '/v1/tokens', { name: markers.reader, role: 'admin' });
  markers.id = (await api('GET', `/v1/checks/${markers.check}`)).json.id;
  return {
    markers,
    shard,
    token,
    agentToken,
    agent,
    pages,
    cli,
    api,
    reader: apiAs(reader.json.token),
  };
}

/** A batch from a clock that is off, which makes ingest log the agent's name. */
function reportSkewed({ agentToken, markers }, region: string) {
  const outcome = {
    state: 'down',
    duration_ms: 1,
    timings: {},
    error: { code: 'x', message: markers.error },
  };
  const results = [{ check_id: markers.id, check_revision: 1, slot_ms: Date.now(), outcome }];
  const ingest = client(stack.file.regions[region].ingest[0], agentToken);
  const send = () => ingest('POST', RESULTS_PATH, { results, clock_ms: Date.now() - 60_000 });
  return soon('a receipt', async () => (await send()).status === 202);
}

beforeAll(async () => {
  stack = await ClusterStack.up('--nodes', '1', '--replication', 'async', '--backups');
  const away = stack.file.regions[AWAY];
  const { host, username, password } = new URL(away.nats);
  const stray = await connect({ servers: host, user: username, pass: password });
  cleanUps.push(() => stray.close());
  stray.subscribe('>', {
    callback: (_, { subject, data }) =>
      void heard['wire: NATS'].push(Buffer.from(subject), Buffer.from(data)),
  });
  doors = {
    api: await startDoor(away.api[0], heard['wire: API']),
    ingest: await startDoor(away.ingest[0], heard['wire: ingest']),
  };
  // In turn: under async, no name is given out while the new silo cannot yet be asked for its own.
  siloed = await startTenant('bank', '--residency', HOME);
  ordinary = await startTenant('shop');
  await stack.refresh();
}, SLOW_MS);

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  await stack?.run('dev', 'down');
}, SLOW_MS);

test('the search sees through gzip, base64 and hex', () => {
  const search = new Search({ it: 'a-marker-string' });
  const text = Buffer.from('.a-marker-string.');
  search.in('nested', Buffer.concat([randomBytes(9), gzipSync(gzipSync(text)).subarray(0, -4)]));
  search.in('base64', gzipSync(text.toString('base64')));
  search.in('hex', text.toString('hex'));
  search.in('absent', gzipSync('a-marker-strong'));
  expect(search.found.map(({ place }) => place)).toEqual(['nested', 'base64', 'hex']);
});

test(
  'sent on from the other region, the siloed tenant is monitored and paged from its own',
  async () => {
    for (const { pages, markers, api } of [siloed, ordinary]) {
      const page = await soon('a page', () =>
        pages.find(({ reason }) => reason.includes(markers.error)),
      );
      expect(page).toMatchObject({ event: 'incident.opened', check: markers.check });
      const isLive = ({ items, missing_regions }) =>
        items.length > 0 && missing_regions.length === 0;
      await soon("the evaluators' word", async () =>
        isLive((await api('GET', '/v1/incidents')).json),
      );
    }
    expect(siloed.agent.output).toContain('Sent on');
    await Promise.all([
      reportSkewed(siloed, HOME),
      reportSkewed(ordinary, HOME),
      reportSkewed(ordinary, AWAY),
    ]);
    await soon('results', async () => (await siloed.cli('results', siloed.markers.check)).items[0]);
    const followed = await fetch(`${stack.file.regions[AWAY].api[0]}/v1/checks`, {
      headers: { authorization: `Bearer ${siloed.token}` },
      redirect: 'manual',
    });
    expect([followed.status, followed.headers.get('location')]).toEqual([
      307,
      `${stack.file.regions[HOME].api[0]}/v1/checks`,
    ]);
  },
  SLOW_MS,
);

test(
  'it switches over and is backed up within its region, and is restored nowhere else',
  async () => {
    const silo = ['--shard', siloed.shard];
    await stack.must('cluster', 'switchover', ...silo, '--to', secondNode(), '--yes');
    await Promise.all([
      stack.must('cluster', 'backup', ...silo),
      stack.must('cluster', 'backup', '--shard', 'main'),
    ]);
    const { backups } = (await stack.must('telemetry', 'backup', '--full', '--json')).json;
    expect(backups.map(({ region, shard, results }) => [region, shard, results > 0])).toEqual([
      [HOME, undefined, true],
      [HOME, siloed.shard, true],
      [AWAY, undefined, true],
    ]);
    const restore = (into) =>
      stack.run('telemetry', 'restore', ...silo, '--from', HOME, '--into', into, '--json');
    expect(await restore(AWAY)).toMatchObject({
      code: 1,
      json: { error: { code: 'outside_residency' } },
    });
    expect(await restore(HOME)).toMatchObject({
      code: 0,
      json: { shard: siloed.shard, state: 'done' },
    });
  },
  SLOW_MS,
);

test(
  'with no writer, its audit events wait in its own region',
  async () => {
    const primary = secondNode();
    await stack.must('dev', 'kill', primary);
    await soon('a read', async () => {
      expect((await siloed.reader('GET', '/v1/tokens')).status).toBe(200);
      return true;
    });
    await stack.must('dev', 'start', primary);
    const isDeferred = ({ actor, deferred_at }) =>
      deferred_at && actor.name === siloed.markers.reader;
    await soon('the deferred event', async () =>
      (await siloed.api('GET', '/v1/audit')).json.items.some(isDeferred),
    );
  },
  SLOW_MS,
);

test(
  "none of its markers is in the other region, where the same search finds an ordinary tenant's",
  async () => {
    const named = (whose, { markers }) =>
      Object.entries(markers).map(([kind, text]) => [`${whose} ${kind}`, text]);
    const search = new Search(
      Object.fromEntries([...named('siloed', siloed), ...named('ordinary', ordinary)]),
    );
    for (const [place, chunks] of Object.entries(heard)) search.in(place, Buffer.concat(chunks));
    search.in('every row', JSON.stringify(await stack.sql(`${AWAY}/postgres-1`, EVERY_ROW)));
    await search.inFiles(stack.dir, new RegExp(`^${HOME}/`));

    expect(search.found.filter(({ marker }) => marker.startsWith('siloed'))).toEqual([]);
    expect(new Set(search.found.map(({ marker }) => marker)).size).toBe(KINDS.length + 1);
    const places = [
      /^us-east\/postgres-1\/.*pg_wal\//,
      /^every row/,
      /^us-east\/nats\//,
      /^us-east\/ingest-1\/telemetry.sqlite/,
      /^us-east\/telemetry-backups\/.*\.gz$/,
      /^backups\/.*\.gz$/,
      /^us-east\/logs\//,
      /^wire: NATS/,
      /^wire: API/,
      /^wire: ingest/,
    ];
    expect(
      places.filter((wanted) => !search.found.some(({ place }) => wanted.test(place))),
    ).toEqual([]);

    const atHome = new Search(siloed.markers);
    await atHome.inFiles(`${stack.dir}/${HOME}`, /postgres-\d\//);
    expect(new Set(atHome.found.map(({ marker }) => marker)).size).toBe(KINDS.length + 1);
  },
  SLOW_MS,
);

test(
  'the loss of the other region is nothing to it',
  async () => {
    await stack.must('dev', 'kill', AWAY);
    const sinceMs = Date.now();
    const path = `/v1/checks/${siloed.markers.check}/results`;
    await soon(
      'a new result',
      async () => Date.parse((await siloed.api('GET', path)).json.items[0].scheduled_at) > sinceMs,
    );
    const missingFor = async ({ api }, list) => (await api('GET', list)).json.missing_regions;
    for (const list of ['/v1/checks', '/v1/incidents', '/v1/agents'])
      expect(await missingFor(siloed, list)).not.toContain(AWAY);
    expect(await soon('a read', () => missingFor(ordinary, '/v1/checks'))).toContain(AWAY);
    expect(JSON.stringify(siloed.pages)).not.toContain(AWAY);
  },
  SLOW_MS,
);
