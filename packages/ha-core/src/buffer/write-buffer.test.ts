import { connect as connectNats } from '@nats-io/transport-node';
import { ScratchNats, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { readNodeState } from '../fence/node-state.ts';
import { NatsTermBus } from '../nats/index.ts';
import {
  afterTest,
  backend,
  caughtUp,
  connect,
  createShard,
  heldOpen,
  note,
  openCluster,
  openLink,
  outcomeOf,
  readNotes,
  refused,
  startServer,
  startStandby,
  useTwoSessions,
} from '../shard.fixture.ts';

let server, db;
beforeAll(async () => (server = await ScratchPostgres.start()));
afterAll(() => server.stop());
beforeEach(async () => (db = await createShard(server)));

const mark = (forSeconds = 600) => `LOCK cluster_barrier IN EXCLUSIVE MODE;
  UPDATE cluster_state SET mode = 'switching', switching_to = 'next', switching_until = now() + interval '${forSeconds} s'`;
const REOPEN = `UPDATE cluster_state SET mode = 'open', switching_to = NULL, switching_until = NULL`;
const open = (tuning = {}, options = {}) =>
  openCluster({ url: db.url() }, { tuning: { bufferTimeoutMs: 50_000, ...tuning }, ...options })
    .shard;
const untilHeld = (shard, count) => waitFor(`${count} held`, () => shard.buffer().held === count);

test('with no bus, writes wait at the mark, reads do not, and all land once on the next primary', async () => {
  const old = await startServer();
  const own = await createShard(old);
  const next = await startStandby(old, 'next', { settings: { cluster_name: 'next' } });
  const [busy, idle] = [1, 2].map(
    () => openCluster({ url: own.url(old, next) }, { tuning: { bufferTimeoutMs: 50_000 } }).shard,
  );
  await busy.write(note('before'));
  await idle.read(readNotes);

  await own.sql(mark());
  await caughtUp(next, old);
  const writes = [busy.write(note('busy')), idle.write(note('idle'))];
  await Promise.all([untilHeld(busy, 1), untilHeld(idle, 1)]);
  expect(await busy.read(readNotes)).toEqual(['before']);

  await next.promote();
  await old.kill();
  await waitFor('the old primary to be missed', () => busy.nodes()[0].role === 'unknown');
  writes.push(busy.write(note('with no primary')));
  await untilHeld(busy, 2);
  expect(await busy.read(readNotes)).toEqual(['before']);

  await own.sql(`SELECT cluster_promote('eu-west')`, next);
  await Promise.all(writes);
  expect(await own.notes(next)).toEqual(['before', 'busy', 'idle', 'with no primary']);
  expect(busy.fencedTotal).toBe(0);
});

test('after a rollback they go to the old primary, in order and no more at once than the pool allows', async () => {
  const shard = open({ poolSize: 2 });
  // Both sessions are used first: a write that must wait for a new one is overtaken on the other.
  await useTwoSessions(shard, db);
  await db.sql(mark());
  await expect(shard.write(note('impatient'), { hold: false })).rejects.toMatchObject(
    refused('switching'),
  );
  const order = [];
  let [running, most] = [0, 0];
  const writes = Array.from({ length: 200 }, (_, index) =>
    shard.write(async (tx) => {
      order.push(index);
      most = Math.max(most, ++running);
      await note(String(index))(tx).finally(() => running--);
    }),
  );
  await untilHeld(shard, 200);
  await db.sql(REOPEN);
  await Promise.all(writes);
  expect(await db.notes()).toHaveLength(200);
  expect(most).toBeLessThanOrEqual(2);
  expect(order.slice(-100).every((index) => index >= 90)).toBe(true);
});

test('the rest do not wait for a first write that is slow', async () => {
  const shard = open();
  await db.sql(mark());
  const slow = heldOpen('slow');
  const first = shard.write(slow.work);
  await untilHeld(shard, 1);
  const second = shard.write(note('second'));
  await untilHeld(shard, 2);
  await db.sql(REOPEN);
  await second;
  expect(await db.notes()).toEqual(['second']);
  slow.proceed();
  await first;
});

test('it is bounded in requests and bytes, and drops a write whose caller has left', async () => {
  const shard = open({ bufferRequests: 2, bufferBytes: 100 });
  await db.sql(mark());
  const caller = new AbortController();
  const leaving = outcomeOf(shard.write(note('left'), { bytes: 90, signal: caller.signal }));
  await untilHeld(shard, 1);
  await expect(shard.write(note('large'), { bytes: 11 })).rejects.toMatchObject(
    refused('buffer_full'),
  );
  const kept = [shard.write(note('small'), { bytes: 10 })];
  await untilHeld(shard, 2);
  await expect(shard.write(note('third'))).rejects.toMatchObject(refused('buffer_full'));

  caller.abort('gone');
  expect(await leaving).toBe('gone');
  kept.push(shard.write(note('in its place'), { bytes: 90 }));
  await untilHeld(shard, 2);
  await db.sql(REOPEN);
  await Promise.all(kept);
  expect(await db.notes()).toEqual(['in its place', 'small']);
  expect(shard.buffer().exits).toEqual({ released: 2, overflow: 2, abandoned: 1, expired: 0 });
});

test('a held write expires, and a mark that was abandoned holds nothing', async () => {
  const shard = open({ bufferTimeoutMs: 200 });
  await db.sql(mark());
  await expect(shard.write(note('a'))).rejects.toMatchObject(refused('switching'));
  expect(shard.buffer().exits.expired).toBe(1);
  await db.sql(mark(-1));
  const later = open();
  await expect(later.write(note('b'))).rejects.toMatchObject(refused('switching'));
  expect(later.buffer().exits.expired).toBe(0);
});

test('a transaction that is ended to let the drain through is run again', async () => {
  const shard = open();
  const held = heldOpen('slow');
  const writing = shard.write(held.work);
  await held.entered;
  const draining = db.sql(mark());
  await backend(server, `wait_event = 'relation'`);
  await server.query(
    `SELECT pg_terminate_backend(${await backend(server, `state = 'idle in transaction'`)})`,
  );
  await draining;
  held.proceed();
  await untilHeld(shard, 1);
  await db.sql(`SELECT cluster_promote('us-east')`);
  expect(await writing).toBe(2);
  expect(await db.notes()).toEqual(['slow']);
});

test('the signal on NATS holds writes too, and its lifting does not let them fail', async () => {
  const nats = await ScratchNats.start();
  afterTest(() => nats.stop());
  const connection = await connectNats({ servers: nats.url });
  afterTest(() => connection.close());
  const bus = new NatsTermBus(connection, { region: 'us-east' });
  const shard = open({}, { bus });
  await shard.write(note('before'));
  await db.sql(`UPDATE cluster_state SET timeline = 9`);

  await shard.announceSwitchover(50_000);
  await connection.flush();
  const writing = shard.write(note('held'));
  await untilHeld(shard, 1);
  await shard.announceSwitchover(0);
  await connection.flush();
  await expect(shard.write(note('newcomer'))).rejects.toMatchObject(refused('unrecorded_timeline'));
  expect(shard.buffer().held).toBe(1);

  await db.sql(`SELECT cluster_promote('us-east')`);
  await writing;
  expect(await db.notes()).toEqual(['before', 'held']);
});

describe('when the writer is one name, which moves late', () => {
  /** The bus tells of the next term while the name still leads to the old primary. */
  async function switchBehindName() {
    const old = await startServer();
    const own = await createShard(old);
    const next = await startStandby(old, 'next', { settings: { cluster_name: 'next' } });
    const name = await openLink(old);
    const listeners = [];
    const bus = {
      listen: (_, listener) => listeners.push(listener),
      exchange: async () => [],
    };
    const { shard } = openCluster(
      { url: own.url(name) },
      { bus, tuning: { bufferTimeoutMs: 50_000, probeIntervalMs: 200 } },
    );
    await shard.write(note('before'));
    await own.sql(mark());
    await caughtUp(next, old);
    await waitFor('the mark', () => shard.nodes()[0].reason === 'switching');
    await next.promote();
    await own.sql(`SELECT cluster_promote('eu-west')`, next);
    const { term } = await readNodeState(await connect(own.url(next)));
    const finish = async (writing) => {
      await untilHeld(shard, 1);
      name.retarget(next.port);
      await writing;
      return own.notes(next);
    };
    return { old, shard, finish, tell: () => listeners[0].onTerms([term]) };
  }

  test('a write that comes after the news of the next term is held', async () => {
    const { shard, tell, finish } = await switchBehindName();
    tell();
    expect(shard.nodes()[0].reason).toBe('stale_epoch');
    expect(await finish(outcomeOf(shard.write(note('late'))))).toEqual(['before', 'late']);
  });

  test('so is one that comes while the old primary is down', async () => {
    const { old, shard, finish } = await switchBehindName();
    await old.kill();
    await waitFor('the old primary to be missed', () => shard.nodes()[0].role === 'unknown');
    expect(await finish(outcomeOf(shard.write(note('late'))))).toEqual(['before', 'late']);
  });
});
