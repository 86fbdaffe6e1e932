import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { folderWith, prepare, probe, redirectTo, serve, verdict } from '../probe.fixture.ts';
import { issue } from './certificates.fixture.ts';

const ok = (_, response) => response.end();
let root;
let trusting;
beforeAll(async () => {
  root = await issue('Root', { days: 3_000 });
  trusting = { tls: { ca: root.cert } };
});

async function site(options = {}, handler = ok, ...chain) {
  const leaf = await issue('leaf', { issuer: root, hosts: ['a.test'], ...options });
  const cert = [leaf, ...chain].map((each) => each.cert).join('');
  const server = await serve(handler, { tls: { key: leaf.key, cert, ...options.tls } });
  return { ...server, leaf, at: (host, scheme = 'https') => `${scheme}://${host}:${server.port}` };
}

describe.each(['https', 'tls'])('%s://', (scheme) => {
  test.each([
    ['a good certificate', {}, 'up'],
    ['an expired one', { days: -1 }, 'down cert_expired'],
    ['a future one', { fromDays: 1 }, 'down cert_not_yet_valid'],
    ["another name's", { hosts: ['b.test'] }, 'down cert_name_mismatch'],
    ['a self-signed one', { issuer: undefined }, 'down cert_untrusted'],
  ])('%s', async (_, options, result) => {
    const { at, leaf, seen } = await site(options);
    const { state, error, cert_expires_at, timings } = await probe(at('a.test', scheme), trusting);
    expect(`${state} ${error?.code ?? ''}`.trim()).toBe(result);
    expect(cert_expires_at).toBe(leaf.expiresAt);
    expect(timings.tls_ms).toBeGreaterThan(0);
    expect(seen).toHaveLength(result === 'up' && scheme === 'https' ? 1 : 0);
    expect(await verdict(at('a.test', scheme), { tls: { verify: false } })).toBe('up');
  });
});

test('a private authority is trusted only when named', async () => {
  expect(await verdict((await site()).at('a.test'))).toBe('down cert_untrusted');
});

test("the operating system's authorities are trusted", async () => {
  const { at } = await site({ hosts: ['127.0.0.1'] });
  const script = `
    import { AddressGuard, prepareProbe, secretsFrom } from ${JSON.stringify(new URL('../../dist/index.js', import.meta.url))};
    const check = { name: 'x', target: process.argv[1], interval: '60s' };
    const context = { guard: AddressGuard.allowing(['127.0.0.1']), secrets: secretsFrom({}) };
    console.log((await prepareProbe(check, context)()).state);`;
  const env = { SSL_CERT_FILE: join(folderWith({ 'ca.pem': root.cert }), 'ca.pem') };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', script, at('127.0.0.1')],
    { env },
  );
  expect(stdout.trim()).toBe(process.platform === 'linux' ? 'up' : 'down');
});

test('an address is matched against the certificate, and server_name replaces it', async () => {
  const { at, seen } = await site();
  expect(await verdict(at('127.0.0.1'), trusting)).toBe('down cert_name_mismatch');
  expect(await verdict(at('127.0.0.1'), { tls: { ca: root.cert, server_name: 'a.test' } })).toBe(
    'up',
  );
  expect(seen[0].sni).toBe('a.test');
});

test('a host with an umlaut goes out in ASCII form', async () => {
  const { at, seen, port } = await site({ hosts: ['xn--bcher-kva.test'] });
  expect(await verdict(at('Bücher.test'), trusting)).toBe('up');
  expect(seen[0]).toMatchObject({
    sni: 'xn--bcher-kva.test',
    headers: { host: `xn--bcher-kva.test:${port}` },
  });
});

test('expiry is that of the verified chain, not of an unneeded cross-signed root', async () => {
  const old = await issue('Old root', { days: 5 });
  const cross = await issue('Root', { issuer: old, keys: root.keys, days: 5 });
  const middle = await issue('Middle', { issuer: root, days: 100 });
  const { at } = await site({ issuer: middle }, ok, middle, cross);
  const fields = { tls: { ca: root.cert + old.cert }, expect: { cert_valid_for: '14d' } };
  expect(await probe(at('a.test'), fields)).toMatchObject({
    state: 'up',
    cert_expires_at: middle.expiresAt,
  });
  expect(await probe(at('a.test'), { ...fields, tls: { ca: old.cert } })).toMatchObject({
    state: 'degraded',
    warning: { code: 'cert_expiring' },
  });
  expect(await verdict(at('a.test'), { tls: { ca: middle.cert } })).toBe('up');
});

test('of three hops, the one with a short certificate is named', async () => {
  const last = await site({ hosts: ['c.test'] });
  const short = await site({ hosts: ['b.test'], days: 3 }, redirectTo(last.at('c.test')));
  const first = await site({}, redirectTo(short.at('b.test')));
  expect(
    await probe(first.at('a.test'), { ...trusting, expect: { cert_valid_for: '14d' } }),
  ).toMatchObject({
    state: 'degraded',
    cert_expires_at: short.leaf.expiresAt,
    warning: { message: expect.stringContaining('b.test') },
  });
});

test('a redirect to another host uses its own name, and no override', async () => {
  const other = await site({ hosts: ['b.test'] });
  const first = await site({}, redirectTo(other.at('b.test')));
  const tls = { ca: root.cert, server_name: 'a.test' };
  expect(await verdict(first.at('127.0.0.1'), { tls, http: { headers: { Host: 'a.test' } } })).toBe(
    'up',
  );
  expect(other.seen[0]).toMatchObject({ sni: 'b.test', headers: { host: `b.test:${other.port}` } });
  expect(await verdict(first.at('a.test'), { tls: { verify: false } })).toBe('down cert_untrusted');
});

test("an http:// target's tls settings hold for its own HTTPS", async () => {
  const { port } = await serve(redirectTo((await site()).at('a.test')));
  expect(await verdict(`http://a.test:${port}`, { tls: { verify: false } })).toBe('up');
});

test('the next run sees a renewed certificate', async () => {
  const { at, server, leaf } = await site({ days: 3 });
  const run = prepare(at('a.test'), trusting);
  expect((await run()).cert_expires_at).toBe(leaf.expiresAt);
  const renewed = await issue('leaf', {
    issuer: root,
    hosts: ['a.test'],
    keys: leaf.keys,
    days: 90,
  });
  const ticketKeys = server.getTicketKeys();
  server.setSecureContext({ key: renewed.key, cert: renewed.cert, ticketKeys });
  expect((await run()).cert_expires_at).toBe(renewed.expiresAt);
});

test('a port without TLS, and one that wants a client certificate, say so', async () => {
  const plain = await probe(`https://127.0.0.1:${(await serve(ok)).port}`);
  expect(plain.error).toEqual({
    code: 'tls_failed',
    message: expect.stringContaining('speak TLS'),
  });
  const mutual = await site({ tls: { requestCert: true } });
  expect((await probe(mutual.at('a.test'), trusting)).error).toEqual({
    code: 'tls_failed',
    message: expect.stringContaining('client certificate'),
  });
});
