import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../wait-for.ts';
import { Link } from './link.ts';
import { freePort } from './ports.ts';

const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function echoServer() {
  const port = await freePort();
  const seen = { connections: 0, bytes: 0, closed: 0 };
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    seen.connections++;
    socket.on('data', (data) => (seen.bytes += data.length));
    socket.on('close', () => seen.closed++).on('error', () => {});
    socket.pipe(socket);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  closers.push(() => server.close());
  return { port, seen };
}

async function linkTo(port) {
  const link = await Link.open({ port });
  closers.push(() => link.close());
  return link;
}

async function dial(link) {
  const socket = connect(link.port, '127.0.0.1').on('error', () => {});
  closers.push(() => socket.destroy());
  await once(socket, 'connect');
  return socket;
}

async function echo(socket, text) {
  socket.write(text);
  return String((await once(socket, 'data'))[0]);
}

test('a delay is a round trip, and keeps order even when it shrinks', async () => {
  const link = await linkTo((await echoServer()).port);
  const socket = await dial(link);
  link.delay(120);
  const startMs = performance.now();
  await echo(socket, 'x');
  expect(performance.now() - startMs).toBeGreaterThanOrEqual(120);

  const parts = [randomBytes(100), randomBytes(12 << 20)];
  socket.write(parts[0]);
  await sleep(10);
  link.delay(2);
  socket.end(parts[1]);
  expect((await buffer(socket)).equals(Buffer.concat(parts))).toBe(true);
});

test('a blackhole holds data, closes and new connections until it is healed', async () => {
  const { port, seen } = await echoServer();
  const link = await linkTo(port);
  const old = await dial(link);
  await echo(old, 'a');

  link.blackhole();
  old.end('b');
  const fresh = await dial(link);
  fresh.write('c');
  await sleep(150);
  expect(seen).toEqual({ connections: 1, bytes: 1, closed: 0 });

  const replies = Promise.all([buffer(old), once(fresh, 'data')]);
  link.heal();
  expect((await replies).map(String)).toEqual(['b', 'c']);
});

test('a client that gave up in a blackhole never reaches the server', async () => {
  const { port, seen } = await echoServer();
  const link = await linkTo(port);
  link.blackhole();
  const socket = await dial(link);
  await once(socket.end('stale order').resume(), 'close');
  link.heal();
  await echo(await dial(link), 'x');
  expect(seen).toMatchObject({ connections: 1, bytes: 1 });
});

test('a blackhole pushes back on the sender instead of buffering without end', async () => {
  const link = await linkTo((await echoServer()).port);
  const socket = await dial(link);
  await echo(socket, 'x');
  link.blackhole();
  const mebibyte = Buffer.alloc(1 << 20);
  let taken = 0;
  while (taken < 200) {
    const written = new Promise((resolve) => socket.write(mebibyte, () => resolve(true)));
    if (!(await Promise.race([written, sleep(300)]))) break;
    taken++;
  }
  expect(taken).toBeLessThan(100);
});

test('a dead target closes the client; retargeting and dropping take effect', async () => {
  const link = await linkTo(await freePort());
  await once((await dial(link)).resume(), 'close');

  const { port, seen } = await echoServer();
  link.retarget(port);
  const socket = await dial(link);
  expect(await echo(socket, 'x')).toBe('x');
  link.dropConnections();
  await waitFor('both ends to close', () => socket.destroyed && seen.closed === 1);
});
