import { ManagedProcess } from '../processes/managed-process.ts';
import { killAtExit, scratchDir, waitFor } from '../testing/index.ts';
import { recipeFor } from './recipe.ts';

const NAME_THE_SIGNAL = `
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => (console.log(name), process.exit()));
  setInterval(() => {}, 1_000);
  console.log('up');`;

test.each([
  ['postgres', 'SIGINT'],
  ['service', 'SIGTERM'],
] as const)('a %s process is stopped with %s', async (kind, signal) => {
  const args = ['-e', NAME_THE_SIGNAL];
  const plan = { name: 'region/one', kind, file: process.execPath, args, env: {} };
  const managed = new ManagedProcess(recipeFor(plan, { dir: await scratchDir() } as never));
  managed.start();
  killAtExit(managed.status.pid ?? undefined);
  await waitFor('its start', () => managed.logTail === 'up');
  await managed.stop();
  expect(managed.logTail).toBe(`up\n${signal}`);
});
