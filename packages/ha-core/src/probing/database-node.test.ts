import { afterTest, createShard, note, startServer } from '../shard.fixture.ts';
import { withDefaults } from '../options.ts';
import { configuredNodes } from './configured-nodes.ts';

test('the pool fence stops a write that bypasses every check, and lifts again', async () => {
  const db = await createShard(await startServer());
  const shard = { name: 'main', url: db.url() };
  const [node] = configuredNodes(shard, withDefaults({ region: 'us-east', shards: [shard] }));
  afterTest(() => node.close());
  const acquire = () => node.writes.acquire(AbortSignal.timeout(30_000));
  const unchecked = async (body) => {
    const session = await acquire();
    return note(body)(session).finally(() => node.writes.release(session));
  };

  const inUse = await acquire();
  await unchecked('before');
  node.accept({ role: 'stale', refusal: 'stale_epoch' });
  node.writes.release(inUse);
  await expect(unchecked('stale')).rejects.toMatchObject({ code: '25006' });
  node.accept({ role: 'writer' });
  await unchecked('later');
  expect(await db.notes()).toEqual(['before', 'later']);
});
