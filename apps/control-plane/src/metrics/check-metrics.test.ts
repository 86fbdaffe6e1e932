import { get } from 'node:http';
import { once } from 'node:events';
import { text as textOf } from 'node:stream/consumers';
import { statuses, useServers, withoutEvaluator } from '../api.fixture.ts';
import { checkLabelTexts } from './label-text.ts';
import { AWKWARD_LABELS, monitor } from './metrics.fixture.ts';

const servers = useServers();
let plane;

beforeAll(async () => {
  const databaseUrl = await servers.pg.createDatabase();
  plane = await (await servers.start(databaseUrl, {}, withoutEvaluator)).ready();
});

const samplesIn = (text) => text.split('\n').filter((line) => /^\w/.test(line));

test('labels get distinct, valid names and escaped values, in whatever order they come', () => {
  const reversed = Object.fromEntries(Object.entries(AWKWARD_LABELS).reverse());
  for (const labels of [AWKWARD_LABELS, reversed]) {
    expect(checkLabelTexts(labels)).toEqual([
      'label_region="7"',
      String.raw`app_kubernetes_io_name="a \"b\" \\ c\nd"`,
      'cost_center_3="1"',
      'cost_center_4="2"',
      'cost_center_5="3"',
      'cost_center="4"',
      'cost_center_2="5"',
      'label_le="6"',
    ]);
  }
});

test('what is known is given, and what is unknown or stale is absent', async () => {
  const runs = {
    degraded: { state: 'degraded', cert_expires_at: '2030-01-01T00:00:00Z' },
    down: { state: 'down', duration_ms: 10_000 },
    never: undefined,
    stale: { ageMs: 600_000 },
    unknown: { state: 'unknown' },
    'up "1"': {},
  };
  const checks = Object.keys(runs).map((name) => [name, { labels: { team: 'pay' } }]);
  const admin = await monitor(servers, plane, checks, (name) => runs[name]);
  const { text, headers } = await admin.get('/v1/metrics');
  const of = (check) => `{check="${check}",location="here",region="us-east",team="pay"}`;
  expect(samplesIn(text)).toEqual([
    `probectl_check_success${of('degraded')} 1`,
    `probectl_check_success${of('down')} 0`,
    `probectl_check_success${of('up \\"1\\"')} 1`,
    `probectl_check_duration_seconds${of('degraded')} 0.0123`,
    `probectl_check_duration_seconds${of('down')} 10`,
    `probectl_check_duration_seconds${of('up \\"1\\"')} 0.0123`,
    `probectl_check_cert_expiry_timestamp_seconds${of('degraded')} 1893456000`,
    'probectl_results_region_answered{asked_region="us-east",region="us-east"} 1',
    'probectl_results_region_answered{asked_region="eu-west",region="us-east"} 0',
  ]);
  expect(headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  expect(headers.get('content-encoding')).toBe('gzip');

  const request = get(`${plane.url}/v1/metrics`, {
    headers: { authorization: `Bearer ${admin.token}` },
  });
  const [plain] = await once(request, 'response');
  expect(await textOf(plain)).toBe(text);
});

test("blackbox_exporter's names come with the labels that its dashboards select on", async () => {
  const labels = { job: 'web', instance: 'a.example', region: 'r', costCenter: 'c', phase: 'p' };
  const runs = {
    port: { state: 'down' },
    web: {
      status: 200,
      http_version: '1.1',
      cert_expires_at: '2030-01-01T00:00:00Z',
      timings: { tls_ms: 5 },
    },
  };
  const checks = [
    ['port', { target: 'tcp://127.0.0.1:1' }],
    ['web', { target: 'https://127.0.0.1:1', labels }],
  ];
  const admin = await monitor(servers, plane, checks, (name) => runs[name]);
  const { text } = await admin.get('/v1/metrics?names=blackbox&location=here');
  const port = 'instance="port",probectl_check="port",probectl_location="here"}';
  const web =
    'costCenter="c",instance="a.example",job="web",label_phase="p",region="r",probectl_check="web",probectl_location="here"}';
  expect(samplesIn(text).filter((line) => line.includes(port))).toEqual([
    `probe_success{${port} 0`,
    `probe_duration_seconds{${port} 0.0123`,
    `probe_dns_lookup_time_seconds{${port} 0`,
  ]);
  expect(samplesIn(text)).toEqual(
    expect.arrayContaining([
      `probe_success{${web} 1`,
      `probe_http_status_code{${web} 200`,
      `probe_http_version{${web} 1.1`,
      `probe_http_ssl{${web} 1`,
      `probe_ssl_earliest_cert_expiry{${web} 1893456000`,
      `probe_http_duration_seconds{phase="tls",${web} 0.005`,
      `probe_http_duration_seconds{phase="resolve",${web} 0`,
    ]),
  );
  expect(text.match(/# TYPE probe_http_duration_seconds /g)).toHaveLength(1);
  expect((await admin.get('/v1/metrics?location=elsewhere')).text).not.toContain('check="');
  expect((await admin.get('/v1/metrics?names=gatus')).status).toBe(400);
});

test('many checks come once each, by gauge, and a failed region is not asked for every page', async () => {
  const names = Array.from({ length: 5_000 }, (_, index) => `check-${10_000 + index}`);
  const admin = await monitor(
    servers,
    plane,
    names.map((name) => [name]),
  );
  let asked = 0;
  await servers.answerAs('eu-west', admin.id, { latest: () => ({ failure: `down ${++asked}` }) });
  const lines = samplesIn((await admin.get('/v1/metrics')).text).slice(0, -2);
  expect(lines.map((line) => line.split(',')[0]).join()).toBe(
    ['success', 'duration_seconds']
      .flatMap((gauge) => names.map((name) => `probectl_check_${gauge}{check="${name}"`))
      .join(),
  );
  expect(asked).toBeLessThanOrEqual(3);
});

test("a tenant's scrapes do not pile up behind a silent region", async () => {
  const admin = await monitor(servers, plane, [['a']]);
  const silent = await servers.answerAs('eu-west', admin.id, {});
  const replies = await Promise.all(Array.from({ length: 5 }, () => admin.get('/v1/metrics')));
  expect(statuses(replies)).toEqual([200, 200, 200, 200, 429]);
  silent.unsubscribe();
  await servers.answerAs('eu-west', admin.id, { latest: () => ({ results: [], covered: 1 }) });
  expect((await admin.get('/v1/metrics')).text).toContain('"eu-west",region="us-east"} 1');
});
