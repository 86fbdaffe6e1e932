import { retryAfterMs } from './ingest-client.ts';
import { afterFailure, choose, GOOD_STANDING } from './standing.ts';

const fail = (failure, jitter = 0, before = GOOD_STANDING) =>
  afterFailure(before, failure, 0, jitter);
const chosen = (standings, nowMs) =>
  choose(
    standings.map((standing, index) => ({ standing, index })),
    nowMs,
  ).index;

test('the next is used at once, and the nearest again after 30 to 60 s', () => {
  const choices = (jitter) =>
    [0, 29_000, 31_000, 61_000].map((nowMs) =>
      chosen([fail({ kind: 'unreachable' }, jitter), GOOD_STANDING], nowMs),
    );
  expect(choices(0)).toEqual([1, 1, 0, 0]);
  expect(choices(1)).toEqual([1, 1, 1, 0]);
});

test('when all have failed, the one that asked for the least patience is next', () => {
  const standings = [
    fail({ kind: 'unusable', retryAfterMs: 9_000 }),
    fail({ kind: 'unreachable' }),
  ];
  expect(standings[0].retryAtMs).toBe(9_000);
  expect(chosen(standings, 1)).toBe(1);
});

test.each([
  ['unreachable', 3_000],
  ['unauthorized', 30_000],
])('waits after %s grow to %d ms', (kind, longestMs) => {
  let standing = GOOD_STANDING;
  for (let n = 0; n < 2_000; n++) standing = fail({ kind }, 1, standing);
  expect(standing.retryAtMs).toBe(longestMs);
});

test.each([
  ['2', 2_000],
  ['Thu, 01 Jan 1970 00:00:07 GMT', 7_000],
  ['99999999', 300_000],
  ['soon', undefined],
])('Retry-After: %s', (header, waitMs) => expect(retryAfterMs(header, 0)).toBe(waitMs));
