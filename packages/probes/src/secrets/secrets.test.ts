import { folderWith, prepare, probe, redirectTo, serve, verdict } from '../probe.fixture.ts';
import { secretsFrom } from './secret-source.ts';

const VALUE = 'Zq9/k@y &"é+Zq9';
const context = { secrets: secretsFrom({ PROBECTL_SECRET_KEY: VALUE }) };
const ok = (_, response) => response.end();

test('a secret comes from the environment, or else from a file as people save it', () => {
  const PROBECTL_SECRETS_DIR = folderWith({ A: 'file', B: '\ufefffile\r\n', EMPTY: '\n' });
  const source = secretsFrom({ PROBECTL_SECRETS_DIR, PROBECTL_SECRET_A: 'environment', C: 'no' });
  const found = ['A', 'a', 'B', 'C', 'EMPTY'].map((name) => source.get(name));
  expect(found).toEqual(['environment', 'environment', 'file', undefined, undefined]);
});

test('it is filled into each part of a request, escaped for that part', async () => {
  const site = await serve(ok);
  const target = 'http://me:${secret:KEY}@127.0.0.1:PORT/${secret:KEY}?k=${secret:KEY}';
  const http = { method: 'POST', headers: { 'X-Key': '${secret:KEY}' }, body: '${secret:KEY}' };
  expect(await verdict(target.replace('PORT', site.port), { http }, context)).toBe('up');
  const [{ url, headers, body }] = site.seen;
  const { pathname, searchParams } = new URL(url, site.url);
  expect([decodeURIComponent(pathname), searchParams.get('k'), body]).toEqual([
    `/${VALUE}`,
    VALUE,
    VALUE,
  ]);
  expect(Buffer.from(headers.authorization.slice(6), 'base64').toString()).toBe(`me:${VALUE}`);
});

test('a rotated secret is used by the next run', async () => {
  const site = await serve(ok);
  const values = ['one', 'two'];
  const run = prepare(`${site.url}/\${secret:KEY}`, {}, { secrets: { get: () => values.shift() } });
  await run();
  await run();
  expect(site.seen.map(({ url }) => url)).toEqual(['/one', '/two']);
});

test.each([
  ['MISSING', 'unknown secret_missing'],
  ['LINES', 'unknown secret_invalid'],
  ['HUGE', 'unknown secret_unreadable'],
])('%s is %s, and nothing is sent', async (name, result) => {
  const site = await serve(ok);
  const folder = folderWith({ LINES: 'a\r\nX: b', HUGE: 'x'.repeat(70_000) });
  const fields = { http: { headers: { 'X-Key': `\${secret:${name}}` } } };
  expect(
    await verdict(site.url, fields, { secrets: secretsFrom({ PROBECTL_SECRETS_DIR: folder }) }),
  ).toBe(result);
  expect(site.sockets).toHaveLength(0);
});

test.each([
  ['as it is', () => VALUE],
  ['where the quotation is cut', () => 'x'.repeat(195) + VALUE],
  ['in upper case', () => VALUE.toUpperCase()],
  ['in a URL', ({ url }) => url],
  ['as a header read byte by byte', ({ headers }) => headers['x-key']],
  ['in base64', ({ headers }) => headers.authorization],
])('a secret echoed %s is not in the outcome', async (_, echo) => {
  const site = await serve((request, response) =>
    response.end(JSON.stringify({ echo: echo(request) })),
  );
  const target = `http://me:\${secret:KEY}@127.0.0.1:${site.port}/?k=\${secret:KEY}`;
  const fields = {
    http: { headers: { 'X-Key': '${secret:KEY}' } },
    expect: { json: { '$.echo': 1 } },
  };
  const { error } = await probe(target, fields, context);
  expect(error.message).toContain('***');
  expect(error.message).not.toMatch(/zq9|bWU6/i);
});

test('nor is one that names the host', async () => {
  const secrets = secretsFrom({ PROBECTL_SECRET_HOST: 'A.test' });
  const { error } = await probe('tcp://${secret:HOST}:1', {}, { secrets });
  expect(error.message).toContain('refused by *** ');
});

test('a body with a secret does not follow a redirect to another origin', async () => {
  const other = await serve(ok);
  const { url } = await serve(redirectTo(other.url, 307));
  expect(await verdict(url, { http: { method: 'POST', body: '${secret:KEY}' } }, context)).toBe(
    'down bad_redirect',
  );
  expect(other.sockets).toHaveLength(0);
});
