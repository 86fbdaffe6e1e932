import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import {
  assignmentsSchema,
  querySubject,
  RESULTS_PATH,
  resultsSubject,
  verdictsSubject,
} from '@probectl/contracts';
import { ScratchNats, waitFor, type ScratchPostgres } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { generateToken } from '@probectl/metadata';
import { createService } from '@probectl/service';
import { ingest } from './ingest.ts';
import { agentAt, metric, REGION, resultOf, startRegion } from './region.fixture.ts';
import { STREAM } from './stream/results-stream.ts';

let region: Awaited<ReturnType<typeof startRegion>>;
let replica: ScratchPostgres;
let service: Awaited<ReturnType<typeof start>>;
let tenant: Awaited<ReturnType<typeof region.newTenant>>;
let check: string;
let token: string;
let agent: ReturnType<typeof agentAt>;

async function start(environment = {}) {
  const started = await createService(ingest, {
    ...region.environment,
    PROBECTL_DATABASE_READ_URL: replica.url(),
    PROBECTL_LOG_LEVEL: 'silent',
    PROBECTL_STREAM_MAX_MIB: '1',
    ...environment,
  });
  await started.app.listen(0, '127.0.0.1');
  return { ...started, url: await started.app.getUrl() };
}

const streams = async () => (await jetstreamManager(region.client)).streams;
const backlog = async () => (await (await streams()).info(STREAM)).state.messages;
const health = async () =>
  ((await (await fetch(`${service.url}/readyz/results`)).json()) as any).status;
const stored = (count: number, id = check) =>
  waitFor(`${count} stored`, async () => (await tenant.slots(id)).length === count);

function lockStore() {
  const lock = new DatabaseSync(join(region.environment.PROBECTL_DATA_DIR, 'telemetry.sqlite'), {
    timeout: 5_000,
  });
  lock.exec('BEGIN IMMEDIATE');
  return lock;
}

/** Writes what no client library would, and hangs up once an answer has this text. */
async function sendRaw(port: number, text: string, answer: string) {
  const socket = connect(port, '127.0.0.1').setEncoding('utf8');
  socket.write(text);
  let heard = '';
  for await (const chunk of socket) if ((heard += chunk).includes(answer)) return;
  throw new Error(`It answered only: ${heard}`);
}

beforeAll(async () => {
  region = await startRegion();
  replica = await region.primary.standby({ name: 'local' });
  service = await start();
  await waitFor('NATS', () => metric(service.url, 'nats_connected'));
});

afterAll(async () => {
  await service.close();
  await replica.stop();
  await region.stop();
});

beforeEach(async () => {
  tenant = await waitFor('the writer', () => region.newTenant());
  check = await tenant.putCheck('shop');
  token = await tenant.newAgent();
  agent = agentAt(service.url, token);
  await waitFor('the assignment', async () => (await agent.poll()).body.checks.length === 1);
});

describe('assignments', () => {
  test("a waiting agent hears of a change, and gets only its location's checks", async () => {
    const { version } = assignmentsSchema.parse((await agent.poll()).body);
    await tenant.putCheck('far', { locations: ['eu-west'] });
    const changed = await agent.poll({ ...version, wait: 25 });
    expect(changed.body.version.revision).toBeGreaterThan(version.revision);
    expect(changed.body.checks).toMatchObject([{ id: check }]);

    const waiting = agent.poll({ ...changed.body.version, wait: 25 });
    await tenant.putCheck('shop', { interval: '5s' });
    expect((await waiting).body.checks).toMatchObject([{ revision: 2, interval_ms: 5_000 }]);
  });

  test('an agent that knows a later version is never taken back', async () => {
    const { version } = (await agent.poll()).body;
    expect((await agent.poll({ epoch: version.epoch + 1, wait: 0.05 })).status).toBe(204);
  });

  test('a deleted agent is cut off, even in the middle of a wait', async () => {
    const waiting = agent.poll({ epoch: 99, wait: 25 });
    await tenant.deleteAgent();
    expect((await waiting).status).toBe(401);
    expect((await agent.send(resultOf(check))).status).toBe(401);
  });
});

describe('results', () => {
  test('are stored once however often they are sent, under their own tenant', async () => {
    const batch = [resultOf(check), resultOf(check, { slot_ms: Date.now() - 60_000 })];
    expect(await agent.send(...batch)).toMatchObject({ status: 202, body: { accepted: 2 } });
    await agent.send(batch[1], batch[0]);
    await waitFor('an empty stream', async () => (await backlog()) === 0);
    expect(await tenant.slots(check)).toEqual(batch.map(({ slot_ms }) => slot_ms));
    expect(await tenant.query('latest', { check_ids: [check] })).toMatchObject({
      results: [{ ...batch[0], agent: 'one', location: REGION }],
    });
    expect(await (await region.newTenant()).slots(check)).toEqual([]);
    expect(await tenant.query('history', { limit: 1 })).toEqual({
      failure: 'The query is wrong: check_id is required; add it',
    });
  });

  test('that are bad are rejected singly and counted', async () => {
    const far = await tenant.putCheck('far', { locations: ['eu-west'] });
    const foreign = await (await region.newTenant()).putCheck('theirs');
    const { body } = await agent.send(
      null,
      resultOf(check, { slot_ms: Date.now() + 3_600_000 }),
      resultOf(check),
      resultOf(check, { slot_ms: 0 }),
      resultOf(far),
      resultOf(foreign),
    );
    expect(body.rejected.map(({ index, code }) => `${index} ${code}`)).toEqual([
      '0 malformed',
      '1 clock_skewed',
      '3 too_old',
      '4 not_assigned',
      '5 unknown_check',
    ]);
    await stored(1);
    expect(await metric(service.url, 'ingest_results_rejected_total', 'clock_skewed')).toBe(1);
  });

  test('of any depth or length are rejected singly too, and name no other tenant', async () => {
    const good = JSON.stringify(resultOf(check));
    const odd = (field: string) => good.replace('"timings"', `${field},"timings"`);
    const results = [
      odd(`"error":${'['.repeat(50_000)}${']'.repeat(50_000)}`),
      odd(`"answers":[${'0,'.repeat(100_000)}0]`),
      good,
    ];
    expect((await agent.post(`{"results":[${results.join()}]}`)).body).toMatchObject({
      accepted: 1,
      rejected: [{ message: expect.stringContaining('outcome.error') }, { index: 1 }],
    });
    const other = await region.newTenant();
    const forged = {
      results: [resultOf(check, { slot_ms: Date.now() - 9_000 })],
      tenant_id: other.id,
    };
    expect((await agent.post(JSON.stringify(forged))).status).toBe(202);
    await agent.send(resultOf(check.toUpperCase(), { slot_ms: Date.now() - 19_000 }));
    await stored(3);
    expect(await other.slots(check)).toEqual([]);
  });

  test('tell of a skewed clock and of what their agent dropped, and the metrics name nobody', async () => {
    const named = agentAt(service.url, await tenant.newAgent('private-name'));
    const minutesOffAfter = async (aheadMs: number, side: string, more = {}) => {
      const batch = { results: [resultOf(check)], clock_ms: Date.now() + aheadMs, ...more };
      const { body } = await named.post(JSON.stringify(batch));
      expect(Date.now() - body.clock_ms).toBeLessThan(60_000);
      const text = await (await fetch(`${service.url}/metrics`)).text();
      expect(text).not.toMatch(new RegExp(`private-name|${tenant.id}`));
      const seconds = await metric(service.url, 'ingest_agent_clock_skew_seconds', side);
      return seconds && Math.round(seconds / 60);
    };
    const skewed = () => metric(service.url, 'ingest_skewed_agents');
    const before = (await skewed())!;
    expect(await minutesOffAfter(7_200_000, 'ahead')).toBe(120);
    expect(await minutesOffAfter(-600_000, 'behind')).toBe(-10);
    expect(await skewed()).toBe(before + 1);
    expect(await minutesOffAfter(4_000, 'behind', { dropped: { spool_full: 5 } })).toBeUndefined();
    expect(await skewed()).toBe(before);
    expect(await metric(service.url, 'ingest_agent_results_dropped_total', 'spool_full')).toBe(5);
  });

  test('from an agent with many uploads open wait their turn, and another is not held up', async () => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ results: [resultOf(check)] });
    const statuses: unknown[] = [];
    const uploads = Array.from({ length: 70 }, () =>
      request(service.url + RESULTS_PATH, { method: 'POST', headers, agent: false }, (reply) =>
        statuses.push(reply.resume().statusCode),
      ).on('error', () => {}),
    );
    for (const upload of uploads) upload.write(body);
    await waitFor('two refusals', () => statuses.length === 2);
    const other = agentAt(service.url, await tenant.newAgent('two'));
    await waitFor('a receipt', async () => (await other.send(resultOf(check))).status === 202);
    for (const upload of uploads) upload.end();
    await waitFor('every reply', () => statuses.length === 70);
    expect(statuses).toEqual([429, 429, ...Array(68).fill(202)]);
  });

  test('that are pipelined, cut short and abandoned give their turns back', async () => {
    const post = (length: number) =>
      `POST ${RESULTS_PATH} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${length}\r\n\r\n{}`;
    const longPoll = `GET /v1/agent/assignments?epoch=99&wait=25 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\n\r\n`;
    for (let round = 0; round < 4; round++) {
      const text = post(2) + longPoll + post(2) + post(100);
      await sendRaw(Number(new URL(service.url).port), text, 'invalid_request');
    }
    expect((await agent.send(resultOf(check))).status).toBe(202);
  });

  test('in large batches from two tenants at once are never mixed up', async () => {
    const other = await region.newTenant();
    const theirs = await other.putCheck('theirs');
    const stranger = agentAt(service.url, await other.newAgent());
    const batchOf = (id: string, round: number, length: number) =>
      Array.from({ length }, (_, n) => resultOf(id, { slot_ms: baseMs - round * 1_000 - n }));
    const baseMs = Date.now();
    for (const [round, length] of [300, 250].entries()) {
      await Promise.all([
        agent.send(...batchOf(check, round, length)),
        stranger.send(...batchOf(theirs, round, length + 1)),
      ]);
    }
    await waitFor('an empty stream', async () => (await backlog()) === 0);
    const slots = [await tenant.slots(check), await other.slots(theirs), await other.slots(check)];
    expect(slots.map(({ length }) => length)).toEqual([550, 552, 0]);
  });

  test('that were spooled before their check moved away are kept', async () => {
    const spooled = resultOf(check);
    await tenant.putCheck('shop', { locations: ['eu-west'] });
    await waitFor('the move', async () => (await agent.poll()).body.checks.length === 0);
    expect((await agent.send(spooled)).body).toMatchObject({ accepted: 1, rejected: [] });
  });

  test('from one agent are limited in rate, and another is not held up', async () => {
    const strict = await start({ PROBECTL_AGENT_REQUESTS_PER_SECOND: '1' });
    const hasty = agentAt(strict.url, token);
    const replies = await Promise.all(Array.from({ length: 20 }, () => hasty.poll()));
    const other = await agentAt(strict.url, await tenant.newAgent('two')).poll();
    await strict.close();
    expect(replies).toContainEqual(
      expect.objectContaining({ status: 429, retryAfter: expect.any(String) }),
    );
    expect(other.status).toBe(200);
  });
});

describe('the stream', () => {
  test('pushes back on the agent that fills it while the store is stuck, and loses nothing it took', async () => {
    const lock = lockStore();
    const outcome = { ...resultOf(check).outcome, answers: Array(64).fill('x'.repeat(1_000)) };
    let slot_ms = Date.now();
    let taken = 0;
    let reply;
    do {
      reply = await agent.send(resultOf(check, { slot_ms: slot_ms--, outcome }));
    } while (reply.status === 202 && ++taken < 40);
    // A replica that has seen none of this agent's batches knows its share all the same.
    const fresh = await start();
    await waitFor('the backlog', () => metric(fresh.url, 'ingest_backlog_bytes'));
    const verdicts = region.client.subscribe(verdictsSubject(REGION, tenant.id), { max: 1 });
    await region.client.flush();
    const refused = resultOf(check, { outcome });
    const elsewhere = await agentAt(fresh.url, token).send(refused);
    const [announced] = await Array.fromAsync(verdicts);
    const neighbour = agentAt(service.url, await tenant.newAgent('two'));
    const modest = await neighbour.send(resultOf(check, { outcome }));
    lock.close();
    await fresh.close();
    expect(announced!.json<any>().verdicts).toEqual([[check, 1, refused.slot_ms, 'up', null]]);
    expect([elsewhere.status, modest.status]).toEqual([503, 202]);
    expect(await metric(service.url, 'ingest_batches_pushed_back_total', 'stream_full')).toBe(1);
    expect(reply).toMatchObject({ status: 503, retryAfter: '5', body: { code: 'stream_full' } });
    await waitFor('an empty stream', async () => (await backlog()) === 0);
    expect(await tenant.slots(check)).toHaveLength(taken + 1);
  });

  test('is not held up by headers that the client cannot parse, and nor are queries', async () => {
    const reporter = { agent_id: randomUUID(), agent: 'odd', location: REGION };
    const message = { format: 1, tenant_id: tenant.id, reporter, results: [resultOf(check)] };
    const publish = (subjects: string, body: object) => {
      const headers = 'NATS/1.0\r\nnot a name: x\r\n\r\n';
      const data = headers + JSON.stringify(body);
      return `HPUB ${subjects} ${headers.length} ${data.length}\r\n${data}\r\n`;
    };
    const commands = [
      'CONNECT {"headers":true,"verbose":false}\r\nSUB reply 1\r\n',
      publish(resultsSubject(REGION, tenant.id), message),
      publish(`${querySubject(REGION, tenant.id, 'agents')} reply`, { agent_ids: [] }),
    ];
    await sendRaw(region.nats.port, commands.join(''), '{"agents":[]}');
    expect(await stored(1)).toBe(true);
  });

  test('drops a poison message, keeps one of a newer format, and goes on', async () => {
    const publish = (text: string) =>
      jetstream(region.client).publish(resultsSubject(REGION, tenant.id), text);
    await publish('not JSON');
    const { seq } = await publish('{"format":2}');
    await agent.send(resultOf(check));
    await stored(1);
    await waitFor('one message left', async () => (await backlog()) === 1);
    expect((await (await streams()).getMessage(STREAM, { seq }))?.string()).toBe('{"format":2}');
    expect(await metric(service.url, 'ingest_stream_discarded_total', 'message')).toBe(1);
    await waitFor(
      'the metric',
      async () => (await metric(service.url, 'ingest_backlog_batches')) === 1,
    );
  });

  test('as the previous release made and filled it is taken over', async () => {
    await (await streams()).update(STREAM, { subjects: [resultsSubject(REGION, '*')] });
    const reporter = { agent_id: randomUUID(), agent: 'old', location: REGION };
    const message = { format: 1, tenant_id: tenant.id, reporter, results: [resultOf(check)] };
    await jetstream(region.client).publish(
      resultsSubject(REGION, tenant.id),
      JSON.stringify(message),
    );
    expect((await agent.send(resultOf(check))).status).toBe(202);
    await stored(2);
  });

  test("splits a batch over NATS's max_payload, and rejects only a result that is over it alone", async () => {
    const nats = await ScratchNats.start({ domain: REGION, config: 'max_payload: 8192' });
    const narrow = await start({ PROBECTL_NATS_URL: nats.url });
    try {
      await waitFor('NATS', () => metric(narrow.url, 'nats_connected'));
      const batch = Array.from({ length: 100 }, (_, n) =>
        resultOf(check, { slot_ms: Date.now() - n * 1_000 }),
      );
      Object.assign(batch[7]!.outcome, { answers: Array(9).fill('x'.repeat(1_000)) });
      expect((await agentAt(narrow.url, token).send(...batch)).body).toMatchObject({
        accepted: 99,
        rejected: [{ index: 7, code: 'too_large' }],
      });
      await stored(99);
    } finally {
      await narrow.close();
      await nats.stop();
    }
  });

  test('is made again after it is wiped', async () => {
    await (await streams()).delete(STREAM);
    expect((await agent.send(resultOf(check))).status).toBe(202);
    await stored(1);
  });

  test('takes nothing while NATS is dead, and all of it afterwards', async () => {
    await waitFor('health', async () => (await health()) === 'ok');
    await region.nats.kill();
    expect(await agent.send(resultOf(check))).toMatchObject({ status: 503, retryAfter: '1' });
    await waitFor(
      'no backlog',
      async () => (await metric(service.url, 'ingest_backlog_batches')) === undefined,
    );
    expect(await health()).toBe('stream_unavailable');
    await region.nats.restart();
    const result = resultOf(check);
    await waitFor('a receipt', async () => (await agent.send(result)).status === 202);
    await stored(1);
  });

  test('is rid of the stored batches that a crash of NATS brings back', async () => {
    const lock = lockStore();
    for (let sent = 0; sent < 3; sent++) await agent.send(resultOf(check));
    // NATS is slow to save a removal unless it empties the stream, which this one prevents.
    await jetstream(region.client).publish(resultsSubject(REGION, tenant.id), '{"format":2}');
    lock.close();
    await waitFor('one message left', async () => (await backlog()) === 1);
    // Time for it to save the consumer's place, though.
    await sleep(300);
    await region.nats.restart();
    await waitFor('a receipt', async () => (await agent.send(resultOf(check))).status === 202);
    await waitFor('one message left', async () => (await backlog()) === 1);
  });
});

describe('the database', () => {
  const madeUp = () => agentAt(service.url, generateToken('agent', 'main'));

  test('is spared most of a flood of made-up tokens', async () => {
    expect((await madeUp().poll()).status).toBe(401);
    const replies = await Promise.all(Array.from({ length: 200 }, () => madeUp().poll()));
    expect(replies.filter(({ status }) => status !== 401 && status !== 503)).toEqual([]);
    expect(replies.map(({ body }) => body.detail).join()).toContain('too many unknown tokens');
    expect((await agent.poll()).status).toBe(200);
  });

  test('may have a replica that lacks a new agent and its check', async () => {
    await replica.query('SELECT pg_wal_replay_pause()');
    try {
      const fresh = await tenant.putCheck('fresh');
      const newcomer = agentAt(service.url, await tenant.newAgent('two'));
      const reply = await waitFor('an answer', async () => {
        const sent = await newcomer.send(resultOf(fresh));
        return sent.status !== 503 && sent;
      });
      expect(reply.body).toMatchObject({ accepted: 1, rejected: [] });
    } finally {
      await replica.query('SELECT pg_wal_replay_resume()');
    }
  });

  test('may be empty, which says nothing of a token', async () => {
    const url = await region.primary.createDatabase();
    const early = await start({ PROBECTL_DATABASE_URL: url, PROBECTL_DATABASE_READ_URL: '' });
    const reply = await agentAt(early.url, token).poll();
    await early.close();
    expect(reply.status).toBe(503);
  });

  test('may lose its primary, and then every node', async () => {
    await waitFor('the replica', async () => {
      const rows = await replica.query('SELECT FROM agents WHERE tenant_id = $1', [tenant.id]);
      return rows.length;
    });
    await region.primary.kill();
    const cold = await start();
    try {
      await waitFor('NATS', () => metric(cold.url, 'nats_connected'));
      const visitor = agentAt(cold.url, token);
      expect((await visitor.poll()).body.checks).toHaveLength(1);
      expect(await agentAt(cold.url, generateToken('agent', 'main')).poll()).toMatchObject({
        status: 503,
        body: { detail: expect.stringContaining('the primary cannot be asked') },
      });
      expect((await visitor.send(resultOf(randomUUID()))).body.accepted).toBe(1);
    } finally {
      await cold.close();
    }

    await replica.kill();
    await waitFor('no reads', () => !service.app.get(Cluster).shard().status().reads_usable);
    expect((await fetch(`${service.url}/readyz`)).status).toBe(200);
    await waitFor('health', async () => (await health()) === 'ok');
    const stranger = await start();
    const { status } = await fetch(`${stranger.url}/readyz`);
    await stranger.close();
    expect(status).toBe(503);
    expect((await agent.poll()).body.checks).toHaveLength(1);
    expect((await agent.send(resultOf(check))).status).toBe(202);
    await stored(1);
    expect((await madeUp().poll()).status).toBe(503);
  });
});
