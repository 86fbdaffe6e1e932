import { join } from 'node:path';
import { freePort, waitFor } from '@probectl/devstack/testing';
import { client, ROOT, start } from './probectl.fixture.ts';

/** Starts ha-core's example service, and waits until it has its table. */
export async function startExample(env) {
  const PORT = String(await freePort());
  const service = start(
    process.execPath,
    [join(ROOT, 'packages/ha-core/example/counter-service.ts')],
    { ...env, PORT },
  );
  const call = client(`http://127.0.0.1:${PORT}`);
  await waitFor('the example', async () => (await call('GET', '/')).status === 200);
  return { ...service, call, visits: async () => JSON.parse((await call('GET', '/')).text).visits };
}
