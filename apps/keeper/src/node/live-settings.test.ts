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

test('an upstream that is ordered while PostgreSQL starts can be taken back', async () => {
  const keepers = await TestKeeper.shard(['us/pg-1', 'us/pg-2', 'us/pg-3']);
  const [primary, standby, other] = keepers.map((keeper) => keeper.start());
  try {
    await Promise.all([standby.streaming(), other.streaming()]);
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
  } finally {
    await Promise.all(keepers.map((keeper) => keeper.stop()));
  }
}, 180_000);
