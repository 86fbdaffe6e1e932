import { parseTarget } from './target.ts';

test.each([
  ['tcp://DB.Example:5432', { kind: 'tcp', host: 'db.example', port: 5432 }],
  ['TCP://[::1]:80/', { kind: 'tcp', host: '::1', port: 80 }],
  ['tls://bücher.example', { kind: 'tls', host: 'xn--bcher-kva.example', port: 443 }],
  ['dns:///Shop.Example.', { kind: 'dns', name: 'shop.example', type: 'A' }],
  [
    'dns://127.0.0.1/_dmarc.shop.example?TYPE=txt',
    {
      kind: 'dns',
      resolver: { host: '127.0.0.1', port: 53 },
      name: '_dmarc.shop.example',
      type: 'TXT',
    },
  ],
  [
    'dns://[::1]:5353/bücher.example?type=AAAA',
    {
      kind: 'dns',
      resolver: { host: '::1', port: 5353 },
      name: 'xn--bcher-kva.example',
      type: 'AAAA',
    },
  ],
])('reads %s', (target, parsed) => {
  expect(parseTarget(target)).toEqual(parsed);
});

test('keeps all of an HTTP URL', () => {
  const parsed = parseTarget('HTTPS://u:p@Shop.Example:8443/a b?q={1}');
  expect(parsed.kind === 'http' && parsed.url.href).toBe(
    'https://u:p@shop.example:8443/a%20b?q={1}',
  );
});

test.each([
  ['shop.example', /must look like https:/],
  ['ftp://shop.example', /must look like/],
  ['icmp://shop.example', /ICMP/],
  ['https://', /not valid/],
  ['https://shop.example:0', /not valid/],
  ['https://shop.example:65536', /not valid/],
  ['https://a.example,https://b.example', /not valid/],
  ['https://a.example/\nhttps://b.example/', /one line/],
  ['https://${HOST}/', /placeholder/],
  ['tcp://$HOST:1', /placeholder/],
  ['tcp://db.example', /needs a port/],
  ['tcp://db.example:1/path', /path or query/],
  ['tls://u:hunter2@db.example:1', /password/],
  ['dns://shop.example', /name to look up/],
  ['dns:///a..example', /name to look up/],
  ['dns:///shop.example?type=ANY', /A, AAAA/],
  ['dns:///shop.example?typ=A', /one parameter/],
])('refuses %j without quoting it', (target, message) => {
  expect(parseTarget(target)).toEqual({ kind: 'invalid', message: expect.stringMatching(message) });
  expect(JSON.stringify(parseTarget(target))).not.toContain('hunter2');
});
