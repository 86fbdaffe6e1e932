import { scratchDir, waitFor } from '@probectl/devstack/testing';
import { pino } from 'pino';
import { resultAt, startIngest, TOKEN } from '../agent.fixture.ts';
import { Spool } from '../spool/spool.ts';
import { IngestClient } from './ingest-client.ts';
import { Route } from './route.ts';
import { Sender } from './sender.ts';

/** Sends `results` until the spool is empty, and gives what was logged. */
async function send(results, ...ingests) {
  const logs = [];
  const logger = pino({}, { write: (line) => logs.push(JSON.parse(line)) });
  const spool = new Spool({ dataDir: await scratchDir(), tokenTag: 'a', spoolBytes: 1e9 }, logger);
  for (const result of results) spool.add(result);
  const [, route] = Route.pair(
    ingests.map(({ url }) => url),
    logger,
    () => {},
  );
  const sender = new Sender(spool, new IngestClient(TOKEN), route, logger);
  const sending = sender.run();
  try {
    await waitFor('an empty spool', () => !spool.take({ results: 1, bytes: 1 }));
  } finally {
    sender.finish(1_000);
    await sending;
    spool.close();
  }
  return logs;
}

const some = (count, message = '') =>
  Array.from({ length: count }, (_, slot) => resultAt(slot, message));
const slotsAt = ({ results }) =>
  [...new Set(results.map(({ slot_ms }) => slot_ms))].sort((a, b) => a - b);

test.each([
  ['small', ''],
  ['large', 'é'.repeat(1_000)],
])(
  'a backlog of %s results goes in batches within the limits, newest first',
  async (_, message) => {
    const ingest = await startIngest();
    await send(some(2_500, message), ingest);
    expect(slotsAt(ingest)).toHaveLength(2_500);
    expect(ingest.batches[0].at(-1).slot_ms).toBe(2_499);
  },
);

test.concurrent.each([
  [401, ''],
  [400, '{}'],
  [302, ''],
  [413, ''],
  [500, 'oops'],
  [200, '<html>Sign in to the Wi-Fi</html>'],
  [202, '{"accepted":'],
])('a batch outlives %d %s', async (status, body) => {
  const ingest = await startIngest();
  ingest.intercept = (response) =>
    ingest.batches.length === 1 && response.writeHead(status).end(body);
  await send(some(1), ingest);
  expect(slotsAt(ingest)).toEqual([0]);
});

test.concurrent.each([429, 503])('Retry-After on %d is honoured', async (status) => {
  const ingest = await startIngest();
  const timesMs = [];
  ingest.intercept = (response) =>
    timesMs.push(performance.now()) === 1 &&
    response.writeHead(status, { 'retry-after': '1' }).end();
  await send(some(1), ingest);
  expect(timesMs[1] - timesMs[0]).toBeGreaterThan(990);
});

test('413 splits the batch, and one result that can never pass blocks no other', async () => {
  const ingest = await startIngest();
  ingest.intercept = (response, batch) =>
    JSON.stringify(batch).length > 900 && response.writeHead(413).end();
  const logs = await send(some(40).with(20, resultAt(20, 'x'.repeat(1_000))), ingest);
  expect(slotsAt(ingest)).toEqual([...Array(40).keys()].toSpliced(20, 1));
  expect(logs.map(({ msg }) => msg)).toContainEqual(expect.stringContaining('too large'));
});

test('rejected results are logged and not sent again', async () => {
  const ingest = await startIngest();
  const rejected = [{ index: 1, code: 'not_assigned', message: 'Not yours' }];
  ingest.intercept = (response) =>
    response.writeHead(202).end(JSON.stringify({ accepted: 1, rejected }));
  const logs = await send(some(2), ingest);
  expect(logs).toContainEqual(expect.objectContaining({ code: 'not_assigned', results: 1 }));
});

test('a frozen ingest is left for the next', async () => {
  const [frozen, next] = [await startIngest(), await startIngest()];
  frozen.intercept = () => true;
  await send(some(3), frozen, next);
  expect(slotsAt(next)).toEqual([0, 1, 2]);
});
