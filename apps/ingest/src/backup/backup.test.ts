import { randomUUID } from 'node:crypto';
import { jetstreamManager } from '@nats-io/jetstream';
import { backupSubject, KEPT_PATH } from '@probectl/contracts';
import { scratchDir, waitFor } from '@probectl/devstack/testing';
import { createService } from '@probectl/service';
import { ingest } from '../ingest.ts';
import { agentAt, metric, REGION, resultOf, startRegion } from '../region.fixture.ts';
import { STORE } from '../store/store-upkeep.ts';
import { STREAM } from '../stream/results-stream.ts';

let region, replicas, check, token;

async function startReplica(folder: string) {
  const service = await createService(ingest, {
    ...region.environment,
    PROBECTL_LOG_LEVEL: 'silent',
    PROBECTL_TELEMETRY_BACKUP_URLS: `${REGION}=${folder},lost=${folder}`,
    PROBECTL_TELEMETRY_BACKUP_INTERVAL: '1s',
  });
  await service.app.listen(0, '127.0.0.1');
  return { service, url: await service.app.getUrl() };
}

beforeAll(async () => {
  region = await startRegion();
  const tenant = await region.newTenant();
  [check, token] = [await tenant.putCheck('shop'), await tenant.newAgent()];
  const folder = await scratchDir();
  replicas = [await startReplica(folder), await startReplica(folder)];
  for (const { url } of replicas) {
    await waitFor('a backup', async () => (await metric(url, 'telemetry_rpo_seconds')) >= 0);
  }
});

afterAll(async () => {
  await Promise.all(replicas.map(({ service }) => service.close()));
  await region.stop();
});

const send = () =>
  waitFor(
    'a mark',
    async () => (await agentAt(replicas[0].url, token).send(resultOf(check))).body.keep,
  );

async function orderFor({ log, sequence }) {
  const reply = await replicas.at(-1).service.app.inject({
    method: 'POST',
    url: KEPT_PATH,
    headers: { authorization: `Bearer ${token}` },
    body: { kept: [{ log, first: sequence, last: sequence }] },
  });
  return reply.json().orders[0]?.action;
}

const ask = async (kind, body) =>
  (await region.client.request(backupSubject(REGION, kind), JSON.stringify(body))).json();

test('a result that waits in the stream is not released, and one that a wipe took is resent', async () => {
  const stored = await send();
  await waitFor('its release', async () => (await orderFor(stored)) === 'release');

  const stores = replicas.map(({ service }) => service.app.get(STORE));
  for (const store of stores) store.append = () => Promise.reject(new Error('The store is full'));
  const waiting = await send();
  await waitFor(
    'the RPO to show it',
    async () => (await metric(replicas[1].url, 'telemetry_rpo_seconds')) > 3,
  );
  expect(await orderFor(waiting)).toBeUndefined();

  await (await jetstreamManager(region.client, { domain: REGION })).streams.delete(STREAM);
  const after = await send();
  expect(after.sequence).toBe(stored.sequence);
  expect(after.log).not.toBe(stored.log);
  await waitFor('the order to resend', async () => (await orderFor(waiting)) === 'resend');
  for (const store of stores) delete store.append;
});

test('one replica runs the backups, and the other takes over', async () => {
  const leads = () =>
    Promise.all(replicas.map(({ url }) => metric(url, 'telemetry_backups_failing')));
  const leaders = (await leads()).flatMap((value, index) => (value === undefined ? [] : [index]));
  expect(leaders).toHaveLength(1);
  await replicas.splice(leaders[0], 1)[0].service.close();
  await waitFor('a successor', async () => (await leads())[0] === 0);
  await waitFor('its subscription', () => ask('standings', {}));

  const restore = { id: randomUUID(), kind: 'restore', region: REGION, from: 'elsewhere' };
  expect(await ask('start', restore)).toMatchObject({
    refused: { code: 'backups_not_configured' },
  });
  expect(await ask('job', restore)).toMatchObject({ refused: { code: 'unknown_job' } });
});

test('agents are told to resend what a region acknowledged even if it left no backup', async () => {
  const mark = { log: 'lost/its-stream', sequence: 3 };
  expect(await orderFor(mark)).toBeUndefined();
  const restore = { id: randomUUID(), kind: 'restore', region: REGION, from: 'lost' };
  await ask('start', restore);
  const error = await waitFor('its end', async () => (await ask('job', restore)).job.error);
  expect([error.code, await orderFor(mark)]).toEqual(['no_backup', 'resend']);
});

test('what a crash of NATS may have taken from the stream is resent', async () => {
  const store = replicas[0].service.app.get(STORE);
  store.append = () => Promise.reject(new Error('The store is full'));
  const unsynced = await send();
  await region.nats.kill();
  await region.nats.restart();
  await waitFor('the order to resend', async () => (await orderFor(unsynced)) === 'resend');
  const after = await waitFor('a known log', async () => {
    const mark = await send();
    return !mark.log.endsWith('unknown') && mark;
  });
  expect(await orderFor(after)).toBeUndefined();
});
