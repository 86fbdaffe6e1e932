import { z } from 'zod';
import { Client } from './client.ts';
import { listAll } from './pages.ts';
import { problem, scriptedServer, stoppedServer } from './server.fixture.ts';

const hints = { unreachable: 'Start it.', unauthorized: 'Check the token.' };
const clientOf = (...urls: string[]) => new Client({ urls, token: 'secret', hints });
const post = (client: Client, options = {}) =>
  client.request('POST', '/v1/x', z.unknown(), { body: {}, ...options });
const working = () => scriptedServer(() => [200, 'done']);

test('passes over stopped and frozen servers once, and sends them no token', async () => {
  const frozen = await scriptedServer(() => 'hang', 'hang');
  const good = await working();
  const client = clientOf(await stoppedServer(), frozen.url, good.url);
  expect([await post(client), await post(client)]).toEqual(['done', 'done']);
  expect(frozen.seen).toEqual([]);
  expect(frozen.readyCalls.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(good.seen[0]?.headers.authorization).toBe('Bearer secret');
  expect(new Set(good.seen.map(({ headers }) => headers['idempotency-key'])).size).toBe(2);
});

test('prefers a ready server, but uses one that is not ready if it must', async () => {
  const draining = await scriptedServer(() => [200, 'draining'], [503, {}]);
  expect(await post(clientOf(draining.url, (await working()).url))).toBe('done');
  expect(await post(clientOf(draining.url, await stoppedServer()))).toBe('draining');
});

test.each([
  ['drop' as const],
  [problem(503, 'writer_unavailable')],
  [problem(503, 'write_outcome_unknown')],
])('after %j, takes a write to the next server under the same key', async (answer) => {
  const [first, second] = [await scriptedServer(() => answer), await working()];
  expect(await post(clientOf(first.url, second.url))).toBe('done');
  const key = first.seen[0]?.headers['idempotency-key'];
  expect(key).toEqual(expect.any(String));
  expect(second.seen[0]?.headers['idempotency-key']).toBe(key);
});

test('a write whose reply was lost stays unknown, whatever the next server refuses', async () => {
  const first = await scriptedServer(() => 'drop');
  const second = await scriptedServer(() => problem(503, 'writer_unavailable'));
  await expect(post(clientOf(first.url, second.url))).rejects.toMatchObject({
    code: 'write_outcome_unknown',
    exitCode: 3,
  });
});

test('a stuck write is unknown, and a stuck dry run merely unreachable', async () => {
  const { url } = await scriptedServer(() => 'hang');
  await expect(post(clientOf(url), { timeoutMs: 50 })).rejects.toMatchObject({
    code: 'write_outcome_unknown',
  });
  await expect(post(clientOf(url), { timeoutMs: 50, readOnly: true })).rejects.toMatchObject({
    code: 'unreachable',
  });
});

test.each([
  [400, 'invalid_request', 2],
  [413, 'too_large', 2],
  [401, 'unauthorized', 1],
  [403, 'forbidden', 1],
  [404, 'not_found', 1],
  [409, 'owner_conflict', 1],
  [503, 'writer_unavailable', 1],
  [503, 'write_outcome_unknown', 3],
  [503, 'database_unavailable', 3],
])('%d %s exits %d', async (status, code, exitCode) => {
  const { url } = await scriptedServer(() => problem(status, code));
  await expect(post(clientOf(url, await stoppedServer()))).rejects.toMatchObject({
    code,
    exitCode,
  });
});

test('a refusal of the request itself is not taken to another server', async () => {
  const [first, second] = [await scriptedServer(() => problem(409, 'taken')), await working()];
  await expect(post(clientOf(first.url, second.url))).rejects.toMatchObject({ code: 'taken' });
  expect(second.seen).toEqual([]);
});

test('says why each server could not be used', async () => {
  const [stopped, other] = [await stoppedServer(), await scriptedServer(() => [404, 'nginx'])];
  await expect(post(clientOf(stopped, other.url))).rejects.toMatchObject({
    exitCode: 3,
    message: `No server answered:\n  ${stopped}: connection refused\n  ${other.url}: HTTP 404, from something that is not probectl\nStart it.`,
  });
});

test('paging stops at the limit, and at a cursor that repeats', async () => {
  const server = await scriptedServer(() => [200, { items: [1, 2], next: 'same' }]);
  const list = (limit: number) => listAll(clientOf(server.url), '/v1/x', z.number(), { limit });
  expect((await list(2)).items).toEqual([1, 2]);
  await expect(list(100)).rejects.toMatchObject({ code: 'unexpected_reply' });
});
