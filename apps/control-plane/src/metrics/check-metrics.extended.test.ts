import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unpackDebianPackages } from '@probectl/devstack/programs';
import { freePort, ScratchProcess } from '@probectl/devstack/testing';
import { useServers, withoutEvaluator } from '../api.fixture.ts';
import { AWKWARD_LABELS, monitor } from './metrics.fixture.ts';

const MAIN = fileURLToPath(new URL('../../dist/main.js', import.meta.url));
const HEAP_MIB = 160;
/** Every control plane keeps each check's alerting rule, which would leave the scrape a sixth of that heap. */
const WITHOUT_EVALUATOR = `--import=data:text/javascript,${encodeURIComponent(`
  import { Alerting } from '${new URL('../../dist/alerting/alerting.js', import.meta.url).href}';
  Alerting.prototype.onApplicationBootstrap = () => {};`)}`;

const servers = useServers();

test('promtool accepts the metrics of 2,500 checks, awkward ones among them, and of none', async () => {
  const { binDir } = await unpackDebianPackages('promtool', (offered) => [
    offered.has('promtool') ? 'promtool' : 'prometheus',
  ]);
  const plane = await (await servers.start(await servers.pg.createDatabase())).ready();
  const checks = Array.from({ length: 2_500 }, (_, index) => [
    `café "${index}" \\ {界}`,
    { labels: index % 100 ? { team: 'pay' } : AWKWARD_LABELS },
  ]);
  const run = () => ({ cert_expires_at: '2030-01-01T00:00:00Z' });
  for (const some of [checks, []]) {
    const { text } = await (await monitor(servers, plane, some, run)).get('/v1/metrics');
    expect(text.match(/^probectl_check_/gm)?.length ?? 0).toBe(3 * some.length);
    const verdict = spawnSync(join(binDir, 'promtool'), ['check', 'metrics'], {
      input: text,
      encoding: 'utf8',
    });
    expect([verdict.status, verdict.stdout + verdict.stderr]).toEqual([0, '']);
  }
}, 600_000);

test('100,000 checks are scraped by a process whose heap is smaller than the reply', async () => {
  const databaseUrl = await servers.pg.createDatabase();
  const plane = await (await servers.start(databaseUrl, {}, withoutEvaluator)).ready();
  const labels = { team: 't'.repeat(256), note: 'n'.repeat(256) };
  const checks = Array.from({ length: 100_000 }, (_, index) => [`check-${index}`, { labels }]);
  const admin = await monitor(servers, plane, checks, () => ({
    cert_expires_at: '2030-01-01T00:00:00Z',
  }));
  await plane.service.close();

  const listen = `127.0.0.1:${await freePort()}`;
  const small = new ScratchProcess(
    'control plane',
    { file: process.execPath, args: [`--max-old-space-size=${HEAP_MIB}`, WITHOUT_EVALUATOR, MAIN] },
    { ...servers.environment(databaseUrl), PROBECTL_LISTEN: listen },
  );
  const get = (path) =>
    fetch(`http://${listen}${path}`, { headers: { authorization: `Bearer ${admin.token}` } });
  await small.ready(async () => {
    const { missing_regions } = await (await get('/v1/checks?limit=1')).json();
    return !missing_regions.includes('us-east');
  });
  let [bytes, lines] = [0, 0];
  for await (const chunk of (await get('/v1/metrics')).body) {
    bytes += chunk.length;
    lines += Buffer.from(chunk).toString('latin1').split('\n').length - 1;
  }
  await small.kill();
  // Two lines of heading for each of four gauges, and one for each region.
  expect(lines).toBe(3 * checks.length + 10);
  expect(bytes).toBeGreaterThan(HEAP_MIB * 2 ** 20);
}, 600_000);
