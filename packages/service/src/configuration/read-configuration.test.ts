import { z } from 'zod';
import { readConfiguration } from './read-configuration.ts';

const rules = { defaultPort: 8080, environment: z.object({ PROBECTL_OWN: z.string() }) };
const least = {
  PROBECTL_REGION: 'us-east',
  PROBECTL_DATABASE_URL: 'postgres://u:p@127.0.0.1:1,[::1]:2/probectl',
  PROBECTL_NATS_URL: 'nats://127.0.0.1',
  PROBECTL_OWN: 'x',
};
const read = (more) => readConfiguration(rules, { ...least, ...more }).config;
function problemsOf(more): string[] {
  try {
    read(more);
    return [];
  } catch (error) {
    return error.problems;
  }
}

test('has safe defaults', () => {
  expect(read({ PROBECTL_REGIONS: ' ' })).toMatchObject({
    listen: { host: '127.0.0.1', port: 8080 },
    regions: ['us-east'],
    replicationMode: 'sync',
    rpoTargetSeconds: 0,
    fenceMode: 'follow',
    shards: [{ name: 'main', url: least.PROBECTL_DATABASE_URL }],
  });
  expect(read({ PROBECTL_REPLICATION_MODE: 'ASYNC\r' }).rpoTargetSeconds).toBe(5);
});

test("gives the pool and the write buffer in ha-core's units", () => {
  expect(read({}).tuning).toEqual({
    poolSize: 10,
    bufferRequests: 1_000,
    bufferBytes: 67_108_864,
    bufferTimeoutMs: 10_000,
  });
  const given = {
    PROBECTL_DATABASE_POOL_SIZE: '4',
    PROBECTL_BUFFER_REQUESTS: '5',
    PROBECTL_BUFFER_MIB: '1',
    PROBECTL_BUFFER_SECONDS: '2',
  };
  expect(read(given).tuning).toEqual({
    poolSize: 4,
    bufferRequests: 5,
    bufferBytes: 1_048_576,
    bufferTimeoutMs: 2_000,
  });
  expect(
    problemsOf({ PROBECTL_DATABASE_POOL_SIZE: '0', PROBECTL_BUFFER_SECONDS: '10s' }),
  ).toHaveLength(2);
});

test('lists every problem at once and quotes no value', () => {
  const problems = problemsOf({
    PROBECTL_REGIONS: 'eu-west',
    PROBECTL_RESIDENCY: 'mars',
    PROBECTL_LISTEN: 'hunter2',
    PROBECTL_RTO_SECONDS: '60s',
    PROBECTL_DATABASE_URL: 'mysql://u:hunter2@127.0.0.1/x',
    PROBECTL_SHARDS: 'main,eu-1',
    PROBECTL_SHARD_EU_1_DATABASE_READ_URL: 'postgres://u:1/hunter2@127.0.0.1/x',
    PROBECTL_NATS_URL: 'nats://u:hunter2%@127.0.0.1',
    PROBECTL_OWN: '',
  });
  expect(problems.map((problem) => problem.split(' ')[0].replace('PROBECTL_', ''))).toEqual([
    'REGIONS',
    'RESIDENCY',
    'LISTEN',
    'RTO_SECONDS',
    'DATABASE_URL',
    'SHARD_EU_1_DATABASE_URL',
    'SHARD_EU_1_DATABASE_READ_URL',
    'NATS_URL',
    'OWN',
  ]);
  expect(problems.join()).not.toMatch(/hunter2|mars/);
});

test.each([
  'nats://me:p%40ss@127.0.0.1:1,127.0.0.2',
  'nats://me:p%40ss@127.0.0.1:1, nats://me:p%40ss@127.0.0.2:4222',
])('reads the servers and credentials of %s', (url) => {
  expect(read({ PROBECTL_NATS_URL: url }).nats).toEqual({
    servers: ['127.0.0.1:1', '127.0.0.2:4222'],
    tls: false,
    user: 'me',
    password: 'p@ss',
  });
});

test('needs NATS unless the service says otherwise', () => {
  expect(problemsOf({ PROBECTL_NATS_URL: '' })).toEqual(['PROBECTL_NATS_URL is required; add it']);
  const without = { ...least, PROBECTL_NATS_URL: '' };
  expect(readConfiguration({ ...rules, nats: 'optional' }, without).config.nats).toBeUndefined();
});
