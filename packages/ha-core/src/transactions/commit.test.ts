import { waitFor } from '@probectl/devstack/testing';
import {
  backend,
  createShard,
  note,
  openCluster,
  openLink,
  outcomeOf,
  readNotes,
  refused,
  requireStandby,
  startServer,
  startStandby,
} from '../shard.fixture.ts';

const unknown = { code: 'write_outcome_unknown' };
const WAITING = `wait_event = 'SyncRep'`;

let primary, standby, replication, db;
beforeEach(async () => {
  // Neither setting may be able to hide the warning, or skip the wait.
  primary = await startServer({ client_min_messages: 'error', synchronous_commit: 'local' });
  db = await createShard(primary);
  replication = await openLink(primary);
  standby = await startStandby(primary, 'probectl_dr_a', { port: replication.port });
  await requireStandby(primary, 'ANY 1 (probectl_dr_a)');
});

test('a commit whose wait is cancelled is unknown, and no replay succeeds until a standby has it', async () => {
  const { shard } = openCluster({ url: db.url() }, { tuning: { commitTimeoutMs: 60_000 } });
  const cancelWait = async () =>
    primary.query(`SELECT pg_cancel_backend(${await backend(primary, WAITING)})`);
  const once = (tx) => tx.query(`INSERT INTO notes VALUES ('key') ON CONFLICT DO NOTHING`);
  replication.blackhole();

  const first = outcomeOf(shard.write(once));
  await cancelWait();
  expect(await first).toMatchObject(unknown);
  expect(await db.notes()).toEqual(['key']);

  // The replay finds the row and writes nothing, so by itself it would wait for nobody.
  const replay = outcomeOf(shard.write(once));
  await cancelWait();
  expect(await replay).toMatchObject(unknown);

  await primary.restart();
  await expect(shard.write(once)).rejects.toMatchObject(refused('no_synchronous_standby'));

  replication.dropConnections();
  replication.heal();
  await waitFor('the replay to be acknowledged', () => shard.write(once));
  await primary.kill();
  await standby.promote();
  expect(await db.notes(standby)).toEqual(['key']);
});

test('an overdue commit is unknown, its backend is ended, and reads go on', async () => {
  const { shard } = openCluster(
    { url: db.url() },
    { tuning: { commitTimeoutMs: 500, probeIntervalMs: 200 } },
  );
  replication.blackhole();
  await expect(shard.write(note('overdue'))).rejects.toMatchObject(unknown);
  await waitFor('the barrier to be free', async () => {
    return (
      (await db.sql(`SELECT FROM pg_locks WHERE relation = 'cluster_barrier'::regclass`)).length ===
      0
    );
  });
  expect(await shard.read(readNotes)).toEqual(['overdue']);
});

test('an idempotent write is tried again after an unknown outcome, and stays unknown if refused', async () => {
  const { shard } = openCluster({ url: db.url() }, { tuning: { commitTimeoutMs: 60_000 } });
  let runs = 0;
  const put = (tx) => (runs++, tx.query(`INSERT INTO notes VALUES ('key') ON CONFLICT DO NOTHING`));
  const endWait = async () =>
    primary.query(`SELECT pg_terminate_backend(${await backend(primary, WAITING)}, 5000)`);

  replication.blackhole();
  const retried = shard.write(put, { idempotent: true });
  await endWait();
  replication.heal();
  await retried;
  expect(runs).toBe(2);

  replication.blackhole();
  const doubtful = outcomeOf(shard.write(put, { idempotent: true }));
  await backend(primary, WAITING);
  await primary.kill();
  expect(await doubtful).toMatchObject(unknown);
});

test('with no synchronous standby a write is refused before it is made, and resumes with one', async () => {
  const { shard } = openCluster({ url: db.url() }, { regions: ['us-east', 'eu-west'] });
  await shard.write(note('before'));
  expect(shard.degraded()).toBe(false);
  const senders = async () =>
    (await primary.query(`SELECT FROM pg_stat_replication WHERE sync_state = 'quorum'`)).length;

  await standby.kill();
  await waitFor('the primary to notice', async () => (await senders()) === 0);
  await expect(shard.write(note('during'))).rejects.toMatchObject(
    refused('no_synchronous_standby'),
  );
  expect(shard.degraded()).toBe(true);

  await standby.restart();
  await waitFor('the standby', senders);
  await shard.write(note('later'));
  expect(await db.notes()).toEqual(['before', 'later']);
});
