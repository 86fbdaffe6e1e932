import { duration, durationMs } from './duration.ts';
import { validate } from './explain.ts';

test.each([
  ['250ms', 250],
  ['1m30s', 90_000],
  ['1m 30 S', 90_000],
  ['1.5h', 5_400_000],
  ['2w', 1_209_600_000],
])('%s is %d ms', (text, ms) => {
  expect(durationMs(text)).toBe(ms);
});

test.each(['', '30', '1m30', '-1s', '1,5s', '5M', '1e3s', '5 minutes', 30])(
  '%j gets one message, which says how to write a duration',
  (value) => {
    expect(validate(duration('1s', '1d'), value)).toMatchObject({
      problems: [{ message: expect.stringContaining('such as 30s') }],
    });
  },
);

test('bounds are inclusive', () => {
  const messages = ['999ms', '1s', '24h', '1d1ms'].map(
    (text) => duration('1s', '1d').safeParse(text).error?.issues[0]?.message,
  );
  expect(messages).toEqual(['must be at least 1s', undefined, undefined, 'must be at most 1d']);
});
