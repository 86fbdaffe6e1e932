// Servers that we did not write: nginx with TLS, PostgreSQL and gdnsd, all on loopback.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { unpackDebianPackages } from '@probectl/devstack/programs';
import { freePort, scratchDir, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { start } from './probectl.fixture.ts';
import { Stack } from './stack.fixture.ts';

jest.setTimeout(600_000);

let stack, nginx, gdnsd, postgres, checks;

beforeAll(async () => {
  const { binDir } = await unpackDebianPackages('real-servers', ['nginx', 'gdnsd', 'openssl']);
  const [dir, https, dns] = await Promise.all([scratchDir(), freePort(), freePort()]);
  postgres = await ScratchPostgres.start();

  const [key, certificate] = [join(dir, 'key.pem'), join(dir, 'certificate.pem')];
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=shop.test -addext subjectAltName=DNS:shop.test';
  await start(
    join(binDir, 'openssl'),
    [...request.split(' '), '-keyout', key, '-out', certificate],
    {},
  ).exited;
  await writeFile(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid ${dir}/nginx.pid; events {}
     http {
       ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${dir};`).join(' ')}
       access_log off; gzip on; gzip_min_length 1; gzip_types *; absolute_redirect off;
       server {
         listen 127.0.0.1:${https} ssl; ssl_certificate ${certificate}; ssl_certificate_key ${key};
         location = / { return 302 /health; }
         location /health { default_type application/json; return 200 '{"status": "ok", "queue": 3}'; }
       }
     }`,
  );
  nginx = start(join(binDir, 'nginx'), ['-e', 'stderr', '-c', join(dir, 'nginx.conf')], {});

  await mkdir(join(dir, 'zones'));
  await writeFile(
    join(dir, 'zones/shop.test'),
    '@ SOA ns admin 1 7200 1800 259200 900\n@ NS ns\nns A 127.0.0.1\nwww A 192.0.2.1\n',
  );
  await writeFile(
    join(dir, 'config'),
    `options => { listen => 127.0.0.1:${dns}, run_dir => ${dir}/run, state_dir => ${dir}/state }`,
  );
  gdnsd = start(join(binDir, 'gdnsd'), ['-c', dir, 'start'], {});

  stack = await Stack.prepare();
  const tls = { ca: await readFile(certificate, 'utf8'), server_name: 'shop.test' };
  const file = {
    defaults: { interval: '2s' },
    checks: [
      {
        name: 'web',
        target: `https://127.0.0.1:${https}/`,
        tls,
        expect: { json: { '$.status': 'ok', '$.queue': { lt: 100 } }, cert_valid_for: '14d' },
      },
      { name: 'certificate', target: `tls://127.0.0.1:${https}`, tls },
      { name: 'database', target: `tcp://127.0.0.1:${postgres.port}` },
      {
        name: 'dns',
        target: `dns://127.0.0.1:${dns}/www.shop.test?type=A`,
        expect: { answers: ['192.0.2.1'] },
      },
    ],
  };
  checks = await stack.write('my.json', JSON.stringify(file));
  await stack.up('--checks', checks);
});

afterAll(() =>
  Promise.all([stack?.run('dev', 'down'), nginx?.stop(), gdnsd?.stop(), postgres?.stop()]),
);

test('all are up from both locations, through either region, and from the command line', async () => {
  for (const region of ['us-east', 'eu-west']) {
    for (const name of ['web', 'certificate', 'database', 'dns'])
      await stack.until(region, name, 'up');
  }
  const { results } = (await stack.must('probe', '-f', checks, '--json')).json;
  expect(results).toMatchObject([
    {
      check: 'web',
      status: 200,
      cert_expires_at: expect.any(String),
      timings: { tls_ms: expect.any(Number) },
    },
    { check: 'certificate', ok: true },
    { check: 'database', ok: true },
    { check: 'dns', answers: ['192.0.2.1'] },
  ]);
});

test('each that stops is down, with the reason', async () => {
  await Promise.all([nginx.stop(), gdnsd.stop(), postgres.kill()]);
  for (const name of ['web', 'certificate', 'database', 'dns']) {
    await waitFor(`the reason for ${name}`, async () =>
      /refused/i.test((await stack.until('eu-west', name, 'down')).reason.message),
    );
  }
  expect((await stack.run('probe', '-f', checks)).code).toBe(1);
});
