import { commitsCrossRegions, parseSynchronousSet } from './synchronous-set.ts';

test.each([
  ['', 0, []],
  ['a', 1, ['a']],
  ['a, b', 1, ['a', 'b']],
  ['2 (a,b, c)', 2, ['a', 'b', 'c']],
  ['FIRST 2 (a, b)', 2, ['a', 'b']],
  [' any 1("a, ""x""", *)', 1, ['a, "x"', '*']],
])('reads the synchronous set %j', (setting, required, names) => {
  expect(parseSynchronousSet(setting)).toEqual({ required, names });
});

test.each([
  ['', false],
  ['ANY 1 (dr_a, dr_b)', true],
  ['ANY 1 (dr_a, local_b)', false],
  ['ANY 2 (dr_a, dr_b, local_c)', true],
  ['ANY 2 (dr_a, *)', false],
])('under %j, a commit must reach another region: %s', (synchronousStandbyNames, expected) => {
  expect(commitsCrossRegions({ synchronousStandbyNames } as any, ['dr'])).toBe(expected);
});
