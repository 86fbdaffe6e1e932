import { z } from 'zod';
import { closestMatch, formatPath, validate } from './explain.ts';
import { oneOrMany } from './text.ts';

const keys = ['name', 'tls', 'interval', 'follow_redirects'];

test.each([
  ['nmae', 'name'],
  ['intreval', 'interval'],
  ['followRedirects', 'follow_redirects'],
  ['TLS', 'tls'],
  ['tags', undefined],
  ['retries', undefined],
])('%s suggests %s', (word, meant) => {
  expect(closestMatch(word, keys)).toBe(meant);
});

test('lists every problem with its path, kind and fix', () => {
  const schema = z.strictObject({
    name: z.string(),
    label: z.string(),
    empty: z.string(),
    on: z.boolean(),
    size: z.number(),
    mode: z.enum(['a', 'b']),
    list: oneOrMany(z.int().max(5), 3),
  });
  const input = {
    nmae: 'x',
    label: 1,
    empty: null,
    on: 'hunter2',
    size: '1',
    mode: 'c',
    list: [1, 9],
  };
  const result = validate(schema, input);
  expect(
    result.ok || result.problems.map((one) => [formatPath(one.path), one.kind, one.message]),
  ).toEqual([
    ['name', 'not_text', 'is required; add it'],
    ['label', 'not_text', 'must be text'],
    ['empty', 'not_text', 'is empty; give it a value or remove it'],
    ['on', 'not_boolean', 'must be true or false'],
    ['size', 'not_number', 'must be a number'],
    ['mode', 'invalid', 'must be one of a, b'],
    ['list[1]', 'invalid', 'must be at most 5'],
    ['nmae', 'unknown_key', 'is not a known key; did you mean "name"?'],
  ]);
});

test('a key like no other gets the list of keys', () => {
  expect(
    validate(z.strictObject({ a: z.any(), b: z.any() }).partial(), { retries: 1 }),
  ).toMatchObject({
    problems: [{ message: 'is not a known key; use one of: a, b' }],
  });
});
