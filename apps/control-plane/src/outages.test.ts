import { waitFor } from '@probectl/devstack/testing';
import { Bus } from '@probectl/service';
import { aCheck, BOOTSTRAP, everyOperation, names, useServers } from './api.fixture.ts';
import { prepareShard } from './background/prepare-shard.ts';

const servers = useServers();
/** These look for something that the tests do not create, before any write. */
const ABOUT_NOTHING = new Set([
  'getChannel',
  'testChannel',
  'getIncident',
  'acknowledgeIncident',
  'switchTenant',
]);

test('replicas that start together seed once, and a revoked bootstrap token stays revoked', async () => {
  const url = await servers.pg.createDatabase();
  const planes = await Promise.all([1, 2, 3].map(() => servers.start(url)));
  await Promise.all(planes.map((plane) => plane.ready()));
  const admin = await planes[0].as(BOOTSTRAP).issue('admin');
  expect(names(await admin.get('/v1/tokens'))).toEqual(['admin', 'bootstrap']);
  await admin.delete('/v1/tokens/bootstrap');

  const seeds = { bootstrapToken: BOOTSTRAP, region: 'us-east' };
  const shard = planes[0].shard();
  await prepareShard(shard, seeds, AbortSignal.timeout(30_000));
  expect((await planes[1].as(BOOTSTRAP).get('/v1/checks')).status).toBe(401);
  for (const bootstrapToken of ['second', 'third']) {
    await prepareShard(shard, { ...seeds, bootstrapToken }, AbortSignal.timeout(30_000));
    expect((await planes[1].as(bootstrapToken).get('/v1/tokens')).status).toBe(200);
  }
  await Promise.all(planes.map((plane) => plane.service.close()));
});

test('a shard that is not set up answers 503, and holds no other shard up', async () => {
  const [main, eu] = [await servers.pg.createDatabase(), await servers.pg.createDatabase()];
  const euName = new URL(eu).pathname.slice(1);
  // A view of this name makes the migration fail until it is dropped.
  await servers.pg.query('CREATE VIEW channels AS SELECT', [], euName);
  const shards = { PROBECTL_SHARDS: 'main,eu', PROBECTL_SHARD_EU_DATABASE_URL: eu };
  const plane = await (await servers.start(main, shards)).ready();
  const early = plane.as('probectl_user_eu_early');
  await waitFor('the fence', () => plane.shard('eu').status().writes_usable);
  for (const reply of [
    await early.get('/v1/checks'),
    await early.post('/v1/checks', aCheck('a')),
  ]) {
    expect(reply).toMatchObject({ status: 503, body: { code: 'schema_not_ready' } });
  }
  expect((await early.get('/readyz')).status).toBe(200);

  await servers.pg.query('DROP VIEW channels', [], euName);
  await waitFor('the schema', async () => (await early.get('/v1/checks')).status === 401);
  const viewer = await (await plane.tenant('eu')).issue('viewer');
  expect(viewer.token).toMatch(/^probectl_user_eu_/);
  expect((await viewer.get('/v1/checks')).status).toBe(200);
  await plane.service.close();
});

test('with no writer, a new replica serves reads, refuses changes, and its audit events come later', async () => {
  const url = await servers.pg.createDatabase();
  const first = await (await servers.start(url)).ready();
  await first.as(BOOTSTRAP).post('/v1/checks', aCheck('x'));
  const wanted = { match: { all: true }, duration: '1h' };
  const silence = (await first.as(BOOTSTRAP).post('/v1/silences', wanted)).body.id;
  await first.service.close();
  const standby = await servers.pg.standby({ name: 'replica' });
  const environment = {
    PROBECTL_DATABASE_READ_URL: standby.url({ database: new URL(url).pathname.slice(1) }),
  };
  await servers.pg.kill();

  const cold = await (await servers.start(url, environment)).ready();
  await cold.service.app.get(Bus).connection;
  const admin = cold.as(BOOTSTRAP);
  const replies = await Promise.all(
    (await everyOperation(cold, { silences: silence })).map(async (operation) => [
      operation,
      await operation.call(admin),
    ]),
  );
  for (const [{ writes, operationId }, { status, body, headers }] of replies) {
    const read = ABOUT_NOTHING.has(operationId) ? [404, 'not_found'] : [200, undefined];
    const refused =
      (writes && !ABOUT_NOTHING.has(operationId)) || operationId === 'exportAuditEvents';
    expect([operationId, status, body?.code, headers.has('retry-after')]).toEqual([
      operationId,
      ...(refused ? [503, 'writer_unavailable'] : read),
      refused,
    ]);
  }
  const dryRun = await admin.post('/v1/apply', { checks: [aCheck('x')], dry_run: true });
  expect(dryRun.body.unchanged).toBe(1);
  expect((await admin.get('/metrics')).text).toMatch(/probectl_audit_deferred_total\{.*\} 7/);
  await cold.service.close();

  const outageEnded = new Date().toISOString();
  await servers.pg.restart();
  const next = await servers.start(url, environment);
  const deferred = await waitFor('the deferred events', async () => {
    const events = await next.as(BOOTSTRAP).all('/v1/audit', 1_000);
    const found = events.filter(
      (event) => event.deferred_at < outageEnded && event.deferred_reason,
    );
    return found.length >= 7 && found;
  });
  expect(deferred.map(({ action }) => action).sort((a, b) => a.localeCompare(b))).toEqual([
    ...['audit', 'channels', 'export', 'members', 'tokens'].map((what) => `access.read.${what}`),
    'check.trial',
    'session.link',
  ]);
  await next.service.close();
  await standby.stop();
});

test('with NATS down, changes are made and states are unknown', async () => {
  const plane = await (await servers.start(await servers.pg.createDatabase())).ready();
  const admin = plane.as(BOOTSTRAP);
  await servers.nats.kill();
  await admin.post('/v1/agents', { name: 'a', location: 'a' });
  expect((await admin.post('/v1/checks', aCheck('a'))).status).toBe(201);
  expect((await admin.get('/v1/checks/a')).body).toMatchObject({
    state: 'unknown',
    reason: { code: 'results_unavailable' },
    missing_regions: ['us-east', 'eu-west'],
  });
  expect((await admin.get('/v1/tokens')).status).toBe(200);
});

test('a mutation tells the shard its size, even when it is sent in chunks', async () => {
  const plane = await (await servers.start(await servers.pg.createDatabase())).ready();
  const write = import.meta.jest.spyOn(plane.shard(), 'write');
  const body = new Blob([JSON.stringify(aCheck('größe'))]);
  const { status } = await fetch(`${plane.url}/v1/checks`, {
    method: 'POST',
    headers: { authorization: `Bearer ${BOOTSTRAP}`, 'content-type': 'application/json' },
    body: body.stream(),
    duplex: 'half',
  });
  expect(status).toBe(201);
  expect(write).toHaveBeenCalledWith(
    expect.anything(),
    expect.objectContaining({ bytes: body.size }),
  );
});
