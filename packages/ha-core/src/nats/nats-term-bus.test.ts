import { randomUUID } from 'node:crypto';
import { connect } from '@nats-io/transport-node';
import { ScratchNats } from '@probectl/devstack/testing';
import { afterTest, createShard, note, openCluster, startServer } from '../shard.fixture.ts';
import { NatsTermBus } from './index.ts';

test('racing processes leave the highest term retained, and it survives a restart', async () => {
  const nats = await ScratchNats.start();
  afterTest(() => nats.stop());
  const exchange = async (heads) => {
    const connection = await connect({ servers: nats.url });
    afterTest(() => connection.close());
    return new NatsTermBus(connection, { region: 'us-east' }).exchange(
      'main',
      heads,
      AbortSignal.timeout(20_000),
    );
  };
  const shardId = randomUUID();
  const ids = Array.from({ length: 8 }, () => randomUUID());
  const terms = ids.map((id, index) => ({
    shardId,
    id,
    epoch: index + 1,
    ancestors: ids.slice(0, index),
  }));

  await exchange([]);
  await Promise.all(terms.toReversed().map((term) => exchange([term])));
  await nats.restart();
  expect(await exchange([terms[0]])).toEqual([terms[7]]);
});

test('writes do not need the bus', async () => {
  const db = await createShard(await startServer());
  const bus = new NatsTermBus(new Promise(() => {}), { region: 'us-east' });
  await openCluster({ url: db.url() }, { bus }).shard.write(note('a'));
  expect(await db.notes()).toEqual(['a']);
});

test('a process that read the retained term before a later one was stored does not overwrite it', async () => {
  const nats = await ScratchNats.start();
  afterTest(() => nats.stop());
  const [slow, quick] = await Promise.all([1, 2].map(() => connect({ servers: nats.url })));
  afterTest(() => Promise.all([slow.close(), quick.close()]));
  const exchange = (connection, heads) =>
    new NatsTermBus(connection, { region: 'us-east' }).exchange(
      'main',
      heads,
      AbortSignal.timeout(20_000),
    );
  const older = { shardId: randomUUID(), id: randomUUID(), epoch: 1, ancestors: [] };
  const later = { ...older, id: randomUUID(), epoch: 2, ancestors: [older.id] };

  const request = slow.request.bind(slow);
  let overtaken;
  slow.request = async (subject, ...rest) => {
    if (subject.startsWith('$KV.')) await (overtaken ??= exchange(quick, [later]));
    return request(subject, ...rest);
  };
  expect(await exchange(slow, [older])).toEqual([later]);
  expect(await exchange(quick, [])).toEqual([later]);
});
