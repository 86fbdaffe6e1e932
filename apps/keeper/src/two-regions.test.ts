import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@probectl/devstack/testing';
import { secrets, TestKeeper } from './keeper.fixture.ts';
import { standbyName } from './plan/replication.ts';

const SLOW_MS = 180_000;
let us1: TestKeeper, us2: TestKeeper, eu1: TestKeeper;
const note = (keeper: TestKeeper, n: number) => keeper.query(`INSERT INTO notes VALUES (${n})`);
const hasNote = (keeper: TestKeeper, n: number) =>
  waitFor(
    `note ${n} on ${keeper.name}`,
    async () => (await keeper.query(`SELECT FROM notes WHERE n = ${n}`)).length,
  );
const expectClosed = (keeper: TestKeeper) =>
  expect(note(keeper, 0)).rejects.toMatchObject({ code: '25006' });

beforeAll(async () => {
  [us1, us2, eu1] = (await TestKeeper.shard(['us/pg-1', 'us/pg-2', 'eu/pg-1'])) as [
    TestKeeper,
    TestKeeper,
    TestKeeper,
  ];
});
afterAll(() => Promise.all([us1, us2, eu1].map((keeper) => keeper.stop())));

test(
  'the shard is created only once its region has answered, and the others clone it',
  async () => {
    eu1.start();
    await us1
      .start()
      .until('to wait', ({ detail }) => detail?.startsWith('us/pg-2 may hold the shard'));
    us2.start();

    const opened = await us1.open();
    expect(opened.server?.synchronous_standby_names).toBe(
      `ANY 1 (${standbyName(eu1.name, us1.name)})`,
    );
    await us1.query('CREATE TABLE notes (n int)');
    const { server } = await us1.until(
      'to feed both',
      (r) => r.server?.standbys.filter((s) => s.node && s.state === 'streaming').length === 2,
    );
    expect(server?.standbys.filter((s) => s.synchronous).map((s) => s.node)).toEqual([eu1.name]);
    expect(server?.slots.map((slot) => [slot.node, slot.active])).toEqual([
      [eu1.name, true],
      [us2.name, true],
    ]);

    const settings = JSON.stringify(await eu1.query('SELECT setting FROM pg_settings', 'postgres'));
    for (const secret of Object.values(secrets))
      expect(settings + eu1.output).not.toContain(secret);
  },
  SLOW_MS,
);

test(
  'a restarted primary serves reads and replicates, but is closed until every peer confirms',
  async () => {
    for (const name of ['default_transaction_read_only', 'restart_after_crash', 'jit'])
      await us1.query(`ALTER SYSTEM SET ${name} = off`, 'postgres');
    await Promise.all([us1.stop(), us2.stop()]);

    await us1
      .start()
      .until('to name the silent peer', (r) =>
        r.closed_reason?.startsWith('us/pg-2 has not confirmed'),
      );
    await eu1.streaming();
    await expectClosed(us1);
    // It was closed from its first moment, and not by a reload afterwards.
    expect(us1.output).not.toMatch(/default_transaction_read_only\W+changed to \W+on\b/);
    expect(await us1.query('SELECT FROM notes')).toEqual([]);
    expect(
      await us1.query(`SELECT name FROM pg_settings WHERE sourcefile ~ 'auto.conf$'`, 'postgres'),
    ).toEqual([{ name: 'jit' }]);

    us2.start();
    await us1.open();
    await note(us1, 1);
    await hasNote(us2, 1);
  },
  SLOW_MS,
);

test(
  'a standby whose slot was lost is reported, and cloned anew when it returns',
  async () => {
    await us2.stop();
    await us1.query(`ALTER SYSTEM SET max_slot_wal_keep_size = '32MB'`, 'postgres');
    await us1.query(`ALTER SYSTEM SET wal_keep_size = 0`, 'postgres');
    await us1.query('SELECT pg_reload_conf()', 'postgres');
    await waitFor(
      'the slot to be lost',
      async () => {
        await note(us1, 2);
        await us1.query('SELECT pg_switch_wal(); CHECKPOINT', 'postgres');
        return (await us1.report()).server?.slots.some(
          (slot) => slot.node === us2.name && slot.lost,
        );
      },
      { timeoutMs: 90_000 },
    );
    await us1.query('ALTER SYSTEM RESET ALL', 'postgres');
    await us1.query('SELECT pg_reload_conf()', 'postgres');

    us2.start();
    await waitFor('the clone', () => us2.output.includes('cloning: anew'), { timeoutMs: 90_000 });
    await us2.streaming();
    await hasNote(us2, 2);
    expect(readdirSync(us2.dir).filter((name) => name.startsWith('postgres'))).toEqual([
      'postgres',
    ]);
  },
  SLOW_MS,
);

test('a primary stops although its standby is frozen', async () => {
  await eu1.streaming();
  const [{ pid }] = await eu1.query('SELECT pid FROM pg_stat_wal_receiver');
  process.kill(pid, 'SIGSTOP');
  try {
    expect(await us1.stop()).toBe(0);
    expect(() => readFileSync(join(us1.dir, 'postgres/postmaster.pid'))).toThrow(/ENOENT/);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
});

test(
  'a promotion by hand stands, and keeps the former primary closed',
  async () => {
    await us2.stop();
    await eu1.query('SELECT pg_promote()', 'postgres');
    await eu1.stop();
    for (const keeper of [us1, us2, eu1]) keeper.start();

    await us1.until('to see the promotion', (r) =>
      r.closed_reason?.includes('eu/pg-1 is on timeline 2'),
    );
    await expectClosed(us1);
    expect((await eu1.open()).data).toMatchObject({ role: 'primary', timeline: 2 });
  },
  SLOW_MS,
);

test(
  'an emptied first primary never starts a second one, and joins the new term as a standby',
  async () => {
    await Promise.all([us1.stop(), us2.stop()]);
    for (const { dir } of [us1, us2]) {
      for (const name of readdirSync(dir)) rmSync(join(dir, name), { recursive: true });
    }
    us2.start();
    await us1
      .start()
      .until('to wait', ({ detail }) => detail?.includes('the shard exists (on eu/pg-1)'));

    await eu1.query(`SET synchronous_commit = local; SELECT cluster_promote('eu')`, 'postgres');
    expect(await us1.streaming()).toMatchObject({ upstream: eu1.name, data: { role: 'standby' } });
    await note(eu1, 3);
    await Promise.all([hasNote(us1, 1), hasNote(us1, 3), us2.streaming()]);
  },
  SLOW_MS,
);

test(
  'standbys follow a recorded promotion, and the primary it superseded closes',
  async () => {
    await us2.stop();
    await note(eu1, 4);
    await hasNote(us1, 4);
    await us1.query('SELECT pg_promote()', 'postgres');
    await us1.until('to make slots', (r) => r.server?.slots.length === 2);
    await us1.query(`SET synchronous_commit = local; SELECT cluster_promote('us')`, 'postgres');

    await eu1.until('to close', (r) => r.server?.read_only && r.closed_reason?.includes('epoch 3'));
    await expectClosed(eu1);
    // Or it could feed the standby WAL from beyond the fork, which only an operator may discard.
    await eu1.stop();
    await us2
      .start()
      .until('to follow', (r) => r.upstream === us1.name && r.server?.term?.epoch === 3);
  },
  SLOW_MS,
);
