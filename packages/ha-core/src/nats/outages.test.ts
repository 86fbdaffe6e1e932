import { randomUUID } from 'node:crypto';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { ScratchNats, waitFor } from '@probectl/devstack/testing';
import { afterTest, openLink } from '../shard.fixture.ts';
import { JetStreamDeferralStore, NatsTermBus } from './index.ts';

const names = { region: 'us-east', shard: 'main', name: 'audit' };
const entry = (event) => ({
  id: randomUUID(),
  event,
  deferredAt: new Date().toISOString(),
  deferredReason: 'closed',
});

test('the bus and the store outlast a NATS that starts late, is blackholed, and comes back empty', async () => {
  const [nats, empty] = await Promise.all([ScratchNats.start(), ScratchNats.start()]);
  afterTest(() => Promise.all([nats.stop(), empty.stop()]));
  const link = await openLink(nats);
  const late = Promise.withResolvers<any>();
  const bus = new NatsTermBus(late.promise, names);
  const store = new JetStreamDeferralStore(late.promise, names);
  const term = { shardId: randomUUID(), id: randomUUID(), epoch: 1, ancestors: [] };
  const exchange = (heads, withinMs = 30_000) =>
    bus.exchange('main', heads, AbortSignal.timeout(withinMs));
  const heard = [];
  const listening = new AbortController();
  afterTest(() => listening.abort());
  bus.listen(
    'main',
    { onTerms: (terms) => heard.push(...terms), onSwitchover() {} },
    listening.signal,
  );

  const works = async (event) => {
    heard.length = 0;
    const stored = entry(event);
    await waitFor('an event', async () => (await exchange([term])) && heard.length > 0);
    expect(await exchange([])).toEqual([term]);
    await waitFor('the store', () => store.push(stored));
    await waitFor('the entry', async () => {
      const claims = await store.claim(10);
      for (const claim of claims) claim.remove();
      return claims.some((claim) => claim.entry.event === event);
    });
  };

  await expect(exchange([term], 10)).rejects.toThrow('not connected');
  const connection = await connect({
    servers: `127.0.0.1:${link.port}`,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 20,
  });
  afterTest(() => connection.close());
  late.resolve(connection);
  await works('late');

  link.blackhole();
  const lost = await Promise.allSettled([exchange([term]), store.push(entry('lost'))]);
  expect(lost.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  link.heal();
  await works('healed');

  link.retarget(empty.port);
  await nats.kill();
  await works('wiped');
});

test('a connection that fails before its first use is reported then, and ends no process', async () => {
  const store = new JetStreamDeferralStore(Promise.reject(new Error('wrong password')), names);
  await new Promise(setImmediate);
  await expect(store.push(entry(1))).rejects.toThrow('wrong password');
});

test('a duplicate that has no place in the stream does not count as stored', async () => {
  const nats = await ScratchNats.start();
  afterTest(() => nats.stop());
  const connection = await connect({ servers: nats.url });
  afterTest(() => connection.close());
  const store = new JetStreamDeferralStore(connection, names);
  await store.push(entry(1));

  // One server never answers so. This stands in for a cluster's, after an election.
  const stream = 'probectl_deferred_audit_main';
  await (await jetstreamManager(connection)).streams.delete(stream);
  const receipt = JSON.stringify({ stream, seq: 0, duplicate: true });
  connection.subscribe('probectl.deferred.>', { callback: (_, sent) => sent.respond(receipt) });
  await expect(store.push(entry(2))).rejects.toThrow('has not stored it');
});
