import { waitFor } from '@probectl/devstack/testing';
import {
  backend,
  caughtUp,
  createShard,
  note,
  openCluster,
  openLink,
  readNotes,
  startServer,
  startStandby,
} from '../shard.fixture.ts';

const ANNOUNCE = `UPDATE cluster_state SET switching_to = 'next', switching_until = now() + interval '600 s'`;

async function startPair() {
  const old = await startServer();
  const db = await createShard(old);
  const next = await startStandby(old, 'next', { settings: { cluster_name: 'next' } });
  return { old, next, db };
}

/** A write that gives its backend's process id. */
const withPid = (work) => async (tx) => {
  await work(tx);
  return (await tx.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
};

/** The first probe warms a session. One that is still opening at the announcement waits for another probe. */
const warmedOn = (server) =>
  backend(server, `state = 'idle' AND query LIKE '%cluster_prepare_session%'`);

/** Waits until `count` sessions have planned a note, and gives them. The only other is the probe's. */
async function readiedOn(server, count: number) {
  const planned = `SELECT pid FROM pg_stat_activity
    WHERE state = 'idle' AND query = 'EXPLAIN INSERT INTO notes VALUES ($1)'`;
  await waitFor('the readied sessions', async () => (await server.query(planned)).length >= count);
  const all = await server.query(`SELECT FROM pg_stat_activity WHERE usename = 'app'`);
  expect(all).toHaveLength(count + 1);
  return (await server.query(planned)).map(({ pid }) => pid);
}

test("an announced successor plans each write's statement, on a session more than is in use, and runs none", async () => {
  const { old, next, db } = await startPair();
  const { shard } = openCluster({ url: db.url(old, next) });
  const unannounced = (tx) => tx.query('DELETE FROM notes WHERE body = $1', ['unannounced']);
  // The first write may race the pool's own warming, so that the second takes another session.
  const used = new Set([await shard.write(withPid(unannounced))]);
  await warmedOn(next);
  await db.sql(ANNOUNCE);
  used.add(await shard.write(withPid(note('secret'))));
  const readied = await readiedOn(next, used.size + 1);

  await db.sql(`UPDATE cluster_state SET mode = 'switching'`);
  await caughtUp(next, old);
  const held = shard.write(withPid(note('held')));
  await next.promote();
  await db.sql(`SELECT cluster_promote('eu-west')`, next);
  expect(readied).toContain(await held);
  expect(await db.notes(next)).toEqual(['held', 'secret']);
});

test("one switchover's spare sessions do not add to the next one's", async () => {
  const { old, next, db } = await startPair();
  const last = await startStandby(next, 'last', { settings: { cluster_name: 'last' } });
  const { shard } = openCluster({ url: db.url(old, next, last) });
  const first = await shard.write(withPid(note('first')));
  await Promise.all([warmedOn(next), warmedOn(last)]);
  await db.sql(ANNOUNCE);
  const second = await shard.write(withPid(note('second')));
  await readiedOn(next, new Set([first, second]).size + 1);

  await db.sql(`UPDATE cluster_state SET mode = 'switching'`);
  await caughtUp(next, old);
  await next.promote();
  await db.sql(`SELECT cluster_promote('eu-west'); ${ANNOUNCE.replace('next', 'last')}`, next);
  // A write that was held would take a second session, to wait on.
  await waitFor('a write on the new primary', () =>
    shard.write(withPid(note('third')), { hold: false }).catch(() => undefined),
  );
  expect(await readiedOn(last, 2)).toHaveLength(2);
});

/** The process has learnt of a switchover from a replica that lacks the last write, and cannot reach the new primary. */
async function behindASwitchover() {
  const { old, next, db } = await startPair();
  const replica = await startStandby(next, 'replica');
  const toNext = await openLink(next);
  const { shard } = openCluster(
    { url: db.url(old, toNext), readUrl: db.url(replica) },
    { tuning: { probeTimeoutMs: 600_000 } },
  );
  await db.sql(`${ANNOUNCE}, mode = 'switching'`);
  await caughtUp(next, old);
  await shard.read(readNotes);

  toNext.blackhole();
  await next.promote();
  await db.sql(
    `SELECT cluster_promote('eu-west'); UPDATE cluster_state SET switching_until = now() + interval '600 s'`,
    next,
  );
  await caughtUp(replica, next);
  await replica.query('SELECT pg_wal_replay_pause()');
  await db.sql(`INSERT INTO notes VALUES ('just written')`, next);

  expect(await shard.read(async (tx) => tx.epoch, { prefer: 'replica' })).toBe(2);
  return { shard, toNext };
}

test('a read goes to the new primary as soon as its term is known, though the probe is put off', async () => {
  const { shard, toNext } = await behindASwitchover();
  // The second finds the probe under way, and must wait for it too.
  const reads = Promise.all([shard.read(readNotes), shard.read(readNotes)]);
  toNext.heal();
  expect(await reads).toEqual([['just written'], ['just written']]);
});

test('reads stop waiting for a new primary that stays silent', async () => {
  const { shard } = await behindASwitchover();
  // This allows less than the second that a read waits for the nodes to answer.
  const unheld = () => shard.read(readNotes, { timeoutMs: 900 });
  expect(await waitFor('a read that is not held up', unheld)).toEqual([]);
});
