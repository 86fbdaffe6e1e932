import { RateLimit } from './rate-limit.ts';

test('each token has its own allowance, renewed every second', () => {
  const limit = new RateLimit(2);
  expect([0, 1, 999].map((nowMs) => limit.admits('a', nowMs))).toEqual([true, true, false]);
  expect(limit.admits('b', 999)).toBe(true);
  expect(limit.admits('a', 1_000)).toBe(true);
});
