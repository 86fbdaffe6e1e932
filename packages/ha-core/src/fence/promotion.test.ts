import { connect as connectNats } from '@nats-io/transport-node';
import { ScratchNats, waitFor } from '@probectl/devstack/testing';
import { NatsTermBus } from '../nats/index.ts';
import {
  afterTest,
  caughtUp,
  createShard,
  heldOpen,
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

async function pair(options?) {
  const old = await startServer();
  const db = await createShard(old, options);
  const next = await startStandby(old, 'probectl_dr_a');
  const promote = async () => {
    await caughtUp(next, old);
    await next.promote();
    await db.sql(`SELECT cluster_promote('eu-west')`, next);
  };
  return { old, next, db, promote };
}

test('split brain: once the replica has the new epoch, the old primary acknowledges nothing', async () => {
  const { old, next, db, promote } = await pair();
  const { shard, logs } = openCluster({ url: db.url(old), readUrl: db.url(next) });
  const listingBoth = openCluster({ url: db.url(old), readUrl: db.url(old, next) }).shard;
  await shard.write(note('before'));
  await listingBoth.write(readNotes);
  const held = heldOpen('in flight');
  const inFlight = outcomeOf(shard.write(held.work));
  await held.entered;

  await promote();
  held.proceed();
  expect(await inFlight).toMatchObject(refused('stale_epoch'));
  await expect(shard.write(note('after'))).rejects.toMatchObject(refused('stale_epoch'));
  await expect(listingBoth.write(note('after'))).rejects.toMatchObject(refused('stale_epoch'));
  expect(shard.status()).toMatchObject({
    writer: { role: 'stale', epoch: 1 },
    highest_epoch: 2,
    pool_fenced: true,
    reads_usable: true,
  });
  expect(logs).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('pool fenced') }),
  );

  const started = openCluster({ url: db.url(old), readUrl: db.url(next) }).shard;
  await expect(started.write(note('started later'))).rejects.toMatchObject(refused('stale_epoch'));
  expect(await db.notes(old)).toEqual(['before']);

  await db.sql(`INSERT INTO notes VALUES ('new')`, next);
  expect(await shard.read(readNotes)).toEqual(['before', 'new']);
});

test('under sync, a standby promoted by hand is noticed while its sibling still confirms commits', async () => {
  const { old, next, db, promote } = await pair();
  await startStandby(old, 'probectl_dr_b');
  await requireStandby(old, 'ANY 1 (probectl_dr_a, probectl_dr_b)');
  const { shard } = openCluster({ url: db.url(old), readUrl: db.url(next) });
  await shard.write(note('before'));
  await promote();
  await waitFor(
    'its walsender to end',
    async () => (await old.query('TABLE pg_stat_replication')).length === 1,
  );
  await expect(shard.write(note('after'))).rejects.toMatchObject(refused('stale_epoch'));
});

test('a host list finds the new primary with no probe due, but not before cluster_promote', async () => {
  const { old, next, db } = await pair();
  const { shard } = openCluster({ url: db.url(next, old) });
  await shard.write(note('before'));
  await caughtUp(next, old);
  await old.kill();
  await expect(shard.write(note('no primary'))).rejects.toMatchObject(refused('unreachable'));
  expect(await shard.read(readNotes)).toEqual(['before']);

  await next.promote();
  await expect(shard.write(note('unrecorded'))).rejects.toMatchObject(
    refused('unrecorded_timeline'),
  );
  await db.sql(`SELECT cluster_promote('eu-west')`, next);
  await shard.write(note('later'));

  await old.restart();
  await openCluster({ url: db.url(old, next) }).shard.write(note('returned'));
  expect(await db.notes(next)).toEqual(['before', 'later', 'returned']);
  expect(await db.notes(old)).toEqual(['before']);
});

test('an endpoint on a standby is refused, and its sessions are evicted once it is repointed', async () => {
  const { old, next, db } = await pair();
  const endpoint = await openLink(next);
  const { shard } = openCluster({ url: db.url(endpoint) });
  await expect(shard.write(note('a'))).rejects.toMatchObject(refused('standby'));
  expect(await shard.read(readNotes)).toEqual([]);
  expect(shard.status()).toMatchObject({ writer: { role: 'reader' }, pool_fenced: true });

  endpoint.retarget(old.port);
  await shard.write(note('b'));
  expect(shard.status()).toMatchObject({ writer: { role: 'writer' }, pool_fenced: false });
  const inRecovery = async (tx) => (await tx.query('SELECT pg_is_in_recovery() AS it')).rows[0].it;
  expect(await shard.read(inRecovery)).toBe(false);
});

test('conflicting promotions refuse both sides, whatever their epochs, until one is chosen', async () => {
  const { old, next, db, promote } = await pair();
  await promote();
  await db.sql(`SELECT cluster_promote('us-east', 10)`, old);
  const { shard, logs } = openCluster({ url: db.url(old, next) });
  await expect(shard.write(note('a'))).rejects.toMatchObject(refused('conflicting_promotion'));
  expect(await shard.read(readNotes)).toEqual([]);

  const { fix } = logs.find((line) => line.fix);
  await db.sql(fix.slice(fix.indexOf('SELECT')).replace('REGION', 'eu-west'), next);
  expect(await shard.write(async (tx) => (await note('b')(tx), tx.epoch))).toBe(12);
  expect([await db.notes(old), await db.notes(next)]).toEqual([[], ['b']]);
});

test.each(['noticed', 'missed'])(
  'where someone else moves the endpoint, the first service there raises the epoch, once, having %s the outage',
  async (outage) => {
    const { old, next, db } = await pair({ managed: false });
    const endpoint = await openLink(old);
    const shards = [1, 2, 3].map(() => openCluster({ url: db.url(endpoint) }).shard);
    await Promise.all(shards.map((shard, index) => shard.write(note(`before ${index}`))));
    await caughtUp(next, old);
    await old.kill();
    if (outage === 'noticed') await Promise.all(shards.map((shard) => shard.recheck()));
    await next.promote();
    endpoint.retarget(next.port);

    await Promise.all(shards.map((shard, index) => shard.write(note(`later ${index}`))));
    expect(await db.sql('SELECT epoch, timeline FROM cluster_state', next)).toEqual([
      { epoch: '2', timeline: '2' },
    ]);
  },
);

test('a fence event stops a process that can reach only the old primary, and one started later', async () => {
  const { old, next, db, promote } = await pair();
  const nats = await ScratchNats.start();
  afterTest(() => nats.stop());
  const withBus = async (url, busMayAnswer?) => {
    const connection = await connectNats({ servers: nats.url });
    afterTest(() => connection.close());
    const bus = new NatsTermBus(connection, { region: 'us-east' });
    const exchange = bus.exchange.bind(bus);
    bus.exchange = async (...args) => (await busMayAnswer, exchange(...args));
    return openCluster({ url }, { bus });
  };
  const cutOff = await withBus(db.url(old));
  await cutOff.shard.write(note('before'));

  await promote();
  // It sees the term before the bus has first answered, and its next cycle is an hour away.
  const seen = Promise.withResolvers();
  const teller = await withBus(db.url(next), seen.promise);
  await waitFor('the term to be seen', () => teller.shard.status().highest_epoch === 2);
  seen.resolve(undefined);
  await waitFor('the event', () => cutOff.shard.status().highest_epoch === 2);
  await expect(cutOff.shard.write(note('after'))).rejects.toMatchObject(refused('stale_epoch'));

  const reader = await connectNats({ servers: nats.url });
  afterTest(() => reader.close());
  const retained = () =>
    new NatsTermBus(reader, { region: 'us-east' }).exchange('main', [], AbortSignal.timeout(5_000));
  await waitFor('the term to be retained', async () => (await retained())[0]?.epoch === 2);
  const restarted = await withBus(db.url(old));
  await expect(restarted.shard.write(note('restarted'))).rejects.toMatchObject(
    refused('stale_epoch'),
  );
  expect(await db.notes(old)).toEqual(['before']);
});
