import { AckPolicy, jetstream, jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { ScratchNats } from '@probectl/devstack/testing';
import { fetchOnce } from './fetch-once.ts';

test('a fetch that NATS never ends is no failure, and gives what it got', async () => {
  const nats = await ScratchNats.start();
  const client = await connect({ servers: nats.url });
  try {
    const { streams, consumers } = await jetstreamManager(client);
    await streams.add({ name: 'S', subjects: ['s'] });
    await consumers.add('S', { durable_name: 'c', ack_policy: AckPolicy.Explicit });
    await jetstream(client).publish('s', 'batch');
    const got: string[] = [];
    await fetchOnce(await jetstream(client).consumers.get('S', 'c'), 2, (message) => {
      got.push(message.string());
      nats.freeze();
    });
    expect(got).toEqual(['batch']);
  } finally {
    nats.thaw();
    await client.close();
    await nats.stop();
  }
});
