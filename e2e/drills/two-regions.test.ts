// One story, in order: monitor from two regions, lose one, get it back, then cut and freeze them.
import { jest } from '@jest/globals';
import { waitFor } from '@probectl/devstack/testing';
import { metric, probectl, serve } from './probectl.fixture.ts';
import { Stack, STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

let stack, shop, blog, checks;
const newCheck = (name) => ({ name, target: shop.url });

beforeAll(async () => {
  [shop, blog] = await Promise.all([1, 2].map(() => serve((_, response) => response.end('ok'))));
  stack = await Stack.prepare();
  checks = await stack.write(
    'my.yaml',
    `owner: web
defaults: { interval: 2s }
checks:
  - { name: shop, target: '${shop.url}', expect: { body_contains: ok } }
  - { name: blog, target: '${blog.url}' }
`,
  );
  await stack.up('--checks', checks, '--wan-ms', '10');
});

afterAll(async () => {
  shop.stop();
  await stack.run('dev', 'down');
});

async function expectRefusedWrite(region) {
  const reply = await stack.api(region)('POST', '/v1/checks', newCheck('refused'));
  expect([reply.status, reply.json.code]).toEqual([503, 'writer_unavailable']);
  expect(reply.headers.get('retry-after')).toMatch(/^\d+$/);
}

/** Waits for a result of each agent, from a slot later than now, in this region's own store. */
function untilBothReportTo(region) {
  const since = new Date().toISOString();
  const reported = async () => {
    const { items } = (await stack.api(region)('GET', '/v1/agents')).json;
    return (
      items.filter((agent) => agent.reports_to === region && agent.last_result_at > since)
        .length === 2
    );
  };
  return waitFor(`both agents to report to ${region}`, reported, { timeoutMs: 60_000 });
}

test("status shows the targets up from both locations, through either region's API", async () => {
  for (const region of ['us-east', 'eu-west']) {
    for (const name of ['shop', 'blog']) await stack.until(region, name, 'up');
    const env = {
      PROBECTL_URL: stack.file.regions[region].api[0],
      PROBECTL_TOKEN: stack.file.token,
    };
    const { json } = await probectl(['status', '--json'], env);
    expect(json).toMatchObject({ items: [{ state: 'up' }, { state: 'up' }], missing_regions: [] });
  }
  const results = (await stack.must('results', 'shop', '--json')).json.items;
  expect(results[0]).toMatchObject({
    check: 'shop',
    ok: true,
    status: 200,
    timings: { connect_ms: expect.any(Number) },
  });
});

test('commits wait for the other region, and every service says so', async () => {
  const standbys = await stack.sql(
    'us-east/postgres-1',
    'SELECT sync_state FROM pg_stat_replication ORDER BY 1',
  );
  expect(standbys.map((row) => row.sync_state)).toEqual(['async', 'quorum', 'quorum']);
  for (const service of [stack.api('eu-west'), stack.ingest('eu-west')]) {
    await waitFor(
      'a measured RPO',
      async () => (await metric(service, 'probectl_replication_rpo_seconds')) >= 0,
    );
    await waitFor(
      'both standbys',
      async () => (await metric(service, 'probectl_replication_standbys')) === 2,
    );
    expect(await metric(service, 'probectl_replication_degraded')).toBe(0);
    expect((await service('GET', '/readyz')).json).toMatchObject({
      status: 'ok',
      cluster: {
        topology: {
          region: 'eu-west',
          regions: ['us-east', 'eu-west'],
          residency: null,
          replication_mode: 'sync',
          rpo_target_seconds: 0,
          rto_target_seconds: 60,
        },
        writer: { role: 'writer', epoch: 1, writer_region: 'us-east' },
        reader: { role: 'reader', epoch: 1 },
        writes_usable: true,
        writes_reason: null,
        highest_epoch: 1,
        pool_fenced: false,
      },
    });
  }
});

test('a target that stops is down, with the reason', async () => {
  blog.stop();
  expect(await stack.until('eu-west', 'blog', 'down')).toMatchObject({ state: 'down' });
  await waitFor('the reason', async () =>
    /blog.*down.*refused/i.test((await stack.must('status')).stdout),
  );
});

test('a changed check reaches the agents, and what is exported applies back unchanged', async () => {
  const changed = await stack.write(
    'changed.yaml',
    `owner: web\nchecks: [{ name: blog, target: '${shop.url}', interval: 1h }]`,
  );
  await stack.must('apply', '-f', changed);
  await stack.until('us-east', 'blog', 'up');
  const exported = await stack.write(
    'exported.yaml',
    (await stack.must('export', '--owner', 'web')).stdout,
  );
  expect((await stack.must('apply', '-f', exported, '--prune', '--json')).json).toMatchObject({
    changes: [],
    unchanged: 2,
  });
});

test('with us-east dead, eu-west answers reads, both agents report to it, and writes are refused', async () => {
  await stack.must('dev', 'kill', 'us-east');
  await expectRefusedWrite('eu-west');
  await untilBothReportTo('eu-west');
  expect(await stack.until('eu-west', 'shop', 'up')).toMatchObject({
    missing_regions: ['us-east'],
  });
  expect((await stack.must('status')).stdout).toMatch(/shop.*up/);
  expect((await stack.must('cluster', 'status')).stdout).toContain('eu-west/postgres-1');
  expect((await stack.run('apply', '-f', checks)).code).toBe(1);

  const api = stack.api('eu-west');
  expect((await api('GET', '/readyz')).status).toBe(200);
  expect(await metric(api, 'probectl_cluster_writes_usable')).toBe(0);
  expect(await metric(api, 'probectl_replication_rpo_seconds')).toBeUndefined();
});

test('a sensitive read is served meanwhile; an export that cannot be audited is not', async () => {
  const api = stack.api('eu-west');
  expect((await api('GET', '/v1/tokens')).status).toBe(200);
  expect(await metric(api, 'probectl_audit_deferred_total')).toBe(1);
  expect((await api('GET', '/v1/audit/export')).json).toMatchObject({
    status: 503,
    code: 'writer_unavailable',
  });
});

test('with no primary at all, a control plane and an ingest start from cold and serve', async () => {
  const services = ['eu-west/control-plane-1', 'eu-west/ingest-1'];
  await Promise.all(services.map((name) => stack.must('dev', 'kill', name)));
  await Promise.all(services.map((name) => stack.must('dev', 'start', name)));
  await untilBothReportTo('eu-west');
  await stack.until('eu-west', 'shop', 'up');
  const stranger = await stack.api('eu-west')('GET', '/v1/checks', undefined, {
    authorization: 'Bearer wrong',
  });
  expect(stranger.status).toBe(401);
  await expectRefusedWrite('eu-west');
});

test('when us-east returns writes resume, and the deferred event has outlived its replica, once', async () => {
  await stack.must('dev', 'start', 'us-east');
  await stack.untilWritable('eu-west');
  expect((await stack.api('eu-west')('POST', '/v1/checks', newCheck('later'))).status).toBe(201);
  const reads = await waitFor('the deferred event', async () => {
    const { items } = (await stack.api('us-east')('GET', '/v1/audit?limit=1000')).json;
    const found = items.filter(({ action }) => action === 'access.read.tokens');
    return found.length > 0 && found;
  });
  expect(reads).toMatchObject([
    { region: 'eu-west', deferred_at: expect.any(String), deferred_reason: 'unreachable' },
  ]);
});

test('in a partition each side reads and neither writes; healing restores both', async () => {
  // Its last probe may be from before its standbys returned, which looks like the partition.
  await stack.untilWritable('us-east');
  await stack.must('dev', 'partition');
  const reason = async (region) =>
    (await stack.api(region)('GET', '/readyz')).json.cluster.writes_reason;
  await waitFor(
    'us-east to miss its standbys',
    async () => (await reason('us-east')) === 'no_synchronous_standby',
  );
  await waitFor(
    'eu-west to miss the primary',
    async () => (await reason('eu-west')) === 'unreachable',
  );
  await Promise.all(
    ['us-east', 'eu-west'].map(async (region) => {
      await expectRefusedWrite(region);
      expect((await stack.api(region)('GET', '/v1/checks/shop')).json.missing_regions).toHaveLength(
        1,
      );
    }),
  );

  await stack.must('dev', 'heal');
  for (const region of ['us-east', 'eu-west']) {
    await stack.untilWritable(region);
    await stack.until(region, 'shop', 'up');
  }
});

test('a frozen region loses its agent to the other, and carries on when thawed', async () => {
  await stack.must('dev', 'freeze', 'eu-west');
  await untilBothReportTo('us-east');
  await stack.must('dev', 'thaw', 'eu-west');
  await stack.untilWritable('eu-west');
  await waitFor(
    'a write',
    async () => (await stack.api('eu-west')('DELETE', '/v1/checks/blog')).status === 204,
  );
});

test('through all of that, the healthy target was never marked down', async () => {
  const { items } = await waitFor('both regions to answer', async () => {
    const { json } = await stack.api('us-east')('GET', '/v1/checks/shop/results?limit=1000');
    return json.missing_regions.length === 0 && json;
  });
  expect(items.length).toBeGreaterThan(20);
  expect(items.filter(({ state }) => state === 'down')).toEqual([]);
  expect(new Set(items.map((result) => result.agent + result.scheduled_at)).size).toBe(
    items.length,
  );
});

test('down leaves no process, and a second start finds its data', async () => {
  const before = new Date().toISOString();
  expect((await stack.processes()).length).toBeGreaterThan(10);
  await stack.must('dev', 'down');
  expect(await stack.processes()).toEqual([]);

  await stack.up();
  const { items } = (await stack.must('status', '--json')).json;
  expect(items.map(({ name }) => name).sort()).toEqual(['later', 'shop']);
  const history = (await stack.must('results', 'shop', '--limit', '1000', '--json')).json.items;
  expect(history.at(-1).scheduled_at < before).toBe(true);
});
