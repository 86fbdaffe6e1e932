// One story, in order, on ClickHouse: results flow while everything on their way is killed.
import { jest } from '@jest/globals';
import { provideClickHouse } from '@probectl/devstack';
import { waitFor } from '@probectl/devstack/testing';
import { ClusterStack } from './cluster.fixture.ts';
import { metric } from './probectl.fixture.ts';
import { Reporters } from './reporters.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);
const FIRST_DOWNLOAD_MS = 900_000;
const PATIENCE = { timeoutMs: 90_000 };

let stack, reporters;

beforeAll(async () => {
  await provideClickHouse();
  stack = await ClusterStack.up('--telemetry', 'clickhouse');
  await stack.scale('us-east/ingest', 2);
  reporters = await Reporters.start(stack, 'us-east');
  await reporters.flowing(1, 2);
}, FIRST_DOWNLOAD_MS);

afterAll(async () => {
  await reporters?.stop().catch(() => {});
  await stack.run('dev', 'down');
});

const ingestMetric = (replica, name) =>
  metric(stack.ingest('us-east', replica), `probectl_ingest_${name}`);
const health = async () => (await stack.ingest('us-east')('GET', '/readyz/results')).status;

async function expectStoring() {
  const stored = async () =>
    (await ingestMetric(1, 'results_stored_total')) +
    (await ingestMetric(2, 'results_stored_total'));
  const before = await stored();
  await waitFor('more results in the store', async () => (await stored()) > before, PATIENCE);
}

test('a switchover refuses no batch, and results are stored with all of PostgreSQL frozen', async () => {
  await stack.fitFor('eu-west');
  reporters.refusals.length = 0;
  await stack.switchTo('eu-west');
  await reporters.flowing(1, 2);

  for (const region of ['us-east', 'eu-west'])
    await stack.must('dev', 'freeze', `${region}/postgres`);
  await reporters.flowing(1, 2);
  await expectStoring();
  expect(await health()).toBe(200);
  for (const region of ['us-east', 'eu-west'])
    await stack.must('dev', 'thaw', `${region}/postgres`);
  expect(reporters.refusals).toEqual([]);
});

test('a replica dies holding batches that the store has not confirmed, and then the store dies', async () => {
  await stack.must('dev', 'freeze', 'us-east/clickhouse');
  await reporters.flowing(1, 2);
  await stack.must('dev', 'kill', 'us-east/ingest-2');
  await reporters.flowing(1);
  await stack.must('dev', 'kill', 'us-east/clickhouse');

  // It starts, and takes results, with no store.
  await stack.must('dev', 'start', 'us-east/ingest-2');
  await reporters.flowing(1, 2);
  const backlog = await waitFor('its first measurement', () => ingestMetric(2, 'backlog_batches'));
  expect(backlog).toBeGreaterThan(20);
  expect(await health()).toBe(200);
});

test('NATS dies with that backlog, and batches are pushed back until it returns', async () => {
  await stack.must('dev', 'kill', 'us-east/nats');
  // From the replica whose health is read: the other may have refused some as it started.
  const [first] = stack.file.regions['us-east'].ingest;
  await waitFor('push-back', () =>
    reporters.refusals.some(
      ({ url, status, retryAfter }) => url === first && status === 503 && retryAfter === '1',
    ),
  );
  expect(await health()).toBe(503);
  await stack.must('dev', 'start', 'us-east');
  await reporters.flowing(1, 2);
  await expectStoring();
});

test('every replica, NATS and the store die at one instant, in the middle of storing', async () => {
  const { processes } = await stack.refresh();
  const doomed = ['ingest-1', 'ingest-2', 'nats', 'clickhouse'];
  // Not ordered, so the supervisor restarts them.
  for (const name of doomed) process.kill(processes[`us-east/${name}`].pid, 'SIGKILL');
  await waitFor('the crashes', async () => {
    const now = (await stack.refresh()).processes;
    return doomed.every((name) => now[`us-east/${name}`].crashes > 0);
  });
  await reporters.flowing(1, 2);
  await expectStoring();
});

test('after a replica drains, every acknowledged result is there, once', async () => {
  await stack.scale('us-east/ingest', 1);
  await reporters.flowing(1);
  await reporters.stop();
  const empty = async () => (await ingestMetric(1, 'backlog_batches')) === 0;
  await waitFor('an empty stream', empty, PATIENCE);
  const expected = reporters.acknowledged.toSorted();
  await waitFor(
    'the listing',
    async () => (expect((await reporters.listed()).sort()).toEqual(expected), true),
    PATIENCE,
  );
  expect(expected.length).toBeGreaterThan(500);
});
