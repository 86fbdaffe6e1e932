import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPostgres } from '@probectl/devstack/programs';
import { waitFor } from '@probectl/devstack/testing';
import { TestKeeper } from '../keeper.fixture.ts';
import { operation } from '../switchover/operation.fixture.ts';

/** PostgreSQL's programs, with a server that does not read its settings until the result is called. */
function slowToStart(folder) {
  const { binDir } = findPostgres();
  const held = join(folder, 'held');
  mkdirSync(folder);
  for (const name of readdirSync(binDir).filter((program) => program !== 'postgres'))
    symlinkSync(join(binDir, name), join(folder, name));
  writeFileSync(held, '');
  writeFileSync(
    join(folder, 'postgres'),
    `#!/bin/sh
    while [ "$1" = -D ] && [ -e "${held}" ]; do echo 'LOG:  held back' >&2; sleep 0.05; done
    exec "${binDir}/postgres" "$@"`,
    { mode: 0o755 },
  );
  return () => rmSync(held);
}

const SLOW_MS = 180_000;
let primary, standby, other;

beforeAll(async () => {
  const keepers = await TestKeeper.shard(['us/pg-1', 'us/pg-2', 'us/pg-3']);
  [primary, standby, other] = keepers.map((keeper) => keeper.start());
  await Promise.all([standby.streaming(), other.streaming()]);
}, SLOW_MS);
afterAll(() => Promise.all([primary, standby, other].map((keeper) => keeper.stop())));

test(
  'an upstream that is ordered while PostgreSQL starts can be taken back',
  async () => {
    await standby.stop();
    const bin = join(standby.dir, '../bin');
    const release = slowToStart(bin);
    standby.start({ PROBECTL_POSTGRES_BIN: bin });
    await waitFor('the server to be launched', () => standby.output.includes('held back'));

    // As a former primary says on its return, before it has heard of its successor.
    const undone = operation({
      id: randomUUID(),
      from: other.name,
      to: primary.name,
      followers: [],
      state: 'rolled_back',
    });
    await standby.call('/v1/orders', { order: 'conclude', operation: undone });
    expect((await standby.report()).upstream).toBe(other.name);
    release();

    await primary.until('to feed it', ({ server }) =>
      server?.standbys.some(({ node, state }) => node === standby.name && state === 'streaming'),
    );
  },
  SLOW_MS,
);

test(
  'settings that have gone are written again for the next start',
  async () => {
    await other.until('to settle', ({ phase, server }) => phase === 'running' && server?.streaming);
    const pid = other.postmasterPid;
    rmSync(join(other.dir, 'node.conf'));
    process.kill(pid, 'SIGKILL');

    await waitFor('a new postmaster', () => other.postmasterPid !== pid);
    expect((await other.streaming()).upstream).toBe(primary.name);
  },
  SLOW_MS,
);
