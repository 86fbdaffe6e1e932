import { Link, ScratchNats, waitFor } from '@probectl/devstack/testing';
import { pino } from 'pino';
import { natsUrlSchema } from '../configuration/urls.ts';
import { BusUnavailableError } from './bus-unavailable-error.ts';
import { Bus } from './bus.ts';

let nats: ScratchNats;
let link: Link;
let bus: Bus;
const ask = (subject = 'echo', signal?: AbortSignal) =>
  bus.request(subject, { n: 1 }, { timeoutMs: 5_000, signal });

beforeAll(async () => {
  nats = await ScratchNats.start({ config: 'authorization { user: me, password: "p@ss/w" }' });
  await nats.kill();
  link = await Link.open({ port: nats.port });
  bus = new Bus({
    address: natsUrlSchema.parse(`nats://me:p%40ss%2Fw@127.0.0.1:${link.port}`),
    name: 'test',
    region: 'us-east',
    logger: pino({ level: 'silent' }),
    onLost: () => {},
  });
  void bus.connection.then((connection) => {
    connection.subscribe('echo', { callback: (_, message) => void message.respond(message.data) });
    connection.subscribe('silent', { callback: () => {} });
  });
});

afterAll(async () => {
  await bus.close();
  await link.close();
  await nats.stop();
});

test('refuses until NATS starts, then connects with the credentials in its URL', async () => {
  await expect(ask()).rejects.toThrow(BusUnavailableError);
  await nats.restart();
  expect(await waitFor('an answer', () => ask())).toEqual({ n: 1 });
});

test('ends a request that nobody hears, or whose caller gives up', async () => {
  await expect(ask('nobody')).rejects.toThrow(BusUnavailableError);
  await expect(ask('silent', AbortSignal.timeout(10))).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test("keeps trying past the client's usual ten attempts", async () => {
  await nats.kill();
  let attempts = 0;
  for await (const { type } of (await bus.connection).status()) {
    if (type === 'reconnecting' && ++attempts > 11) break;
  }
  expect(bus.connected).toBe(false);
  await nats.restart();
  expect(await waitFor('an answer', () => ask())).toEqual({ n: 1 });
});

test('notices a blackhole and recovers from it', async () => {
  link.blackhole();
  await waitFor('the loss to be noticed', () => !bus.connected);
  link.heal();
  expect(await waitFor('an answer', () => ask())).toEqual({ n: 1 });
});
