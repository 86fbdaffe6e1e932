import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { problem, scriptedServer } from '../client/server.fixture.ts';

const main = fileURLToPath(new URL('../../dist/main.js', import.meta.url));
const NOON = '2026-01-01T12:00:00.000Z';
const plan = {
  from: 'us/pg-1',
  to: 'eu/pg-1',
  from_epoch: 3,
  from_term: 'term-3',
  followers: ['us/pg-2'],
  guard_is_needed: false,
  failover_slots: [],
  warnings: [],
};
const record = (state: string, fields = {}) => ({
  ...plan,
  id: '00000000-0000-4000-8000-000000000000',
  kind: 'switchover',
  shard: 'main',
  number: 1,
  revision: 1,
  actor: { type: 'operator', name: 'operator' },
  timeout_ms: 30_000,
  state,
  pinned: false,
  started_at: NOON,
  steps: [],
  ...fields,
});
const started = [200, { outcome: 'started', operation: record('running') }];
const now = (state: string, fields = {}) => [200, record(state, fields)];
const finished = { finished_at: NOON };

/** Admin gives `answers` in turn. If it is asked for more, the user presses Ctrl-C. */
async function switchover(flags: string, answers: any[], nodeFlags: string[] = []) {
  let child: ChildProcess | undefined;
  let interrupted = false;
  const admin = await scriptedServer(() => {
    if (answers.length > 0) return answers.shift();
    interrupted ||= child!.kill('SIGINT');
    return 'drop';
  });
  const args = [...nodeFlags, main, 'cluster', 'switchover', ...flags.split(' ')];
  child = spawn(process.execPath, args, {
    env: { PROBECTL_ADMIN_URL: admin.url, PROBECTL_ADMIN_TOKEN: 'secret' },
  });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    once(child, 'exit'),
  ]);
  // Parsing the whole of it shows that there is one document.
  const json = flags.includes('--json') ? JSON.parse(stdout) : undefined;
  return { stdout, stderr, code, json, seen: admin.seen };
}

test('it follows through lost admins, stale copies and a doubt, and shows each step once', async () => {
  const steps = [{ name: 'drain', started_at: NOON, duration_ms: 4, in_pause: true }];
  const { code, stdout, stderr, seen } = await switchover(
    '--to eu --expect-epoch main=3,eu=5 --shard main',
    [
      started,
      now('decided', { steps }),
      'drop',
      problem(404, 'not_found'),
      now('running'),
      now('superseded', { steps, error: 'epoch 4 was raised meanwhile' }),
      now('switched', { steps, epoch: 4, pause_ms: 12, ...finished }),
    ],
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(/^eu\/pg-1 is the primary of main, at epoch 4\. Writes paused for 12/);
  expect(stderr.match(/drain.*writes held/g)).toHaveLength(1);
  expect(stderr).not.toContain('error');
  expect(seen.filter(({ method }) => method === 'POST')).toMatchObject([
    { body: { shard: 'main', to: 'eu', expect_epoch: 3, dry_run: false, timeout_ms: 30_000 } },
  ]);
});

test.each([
  ['rolled_back', 'us/pg-1 is still the primary: seal failed'],
  ['superseded', 'Another promotion came first'],
])('it exits 1 once it is finally %s', async (state, message) => {
  const error = 'seal failed';
  const answers = [started, now('rolling_back', { error }), now(state, { error, ...finished })];
  expect(await switchover('--json', answers)).toMatchObject({
    code: 1,
    json: {
      error: { code: state, message: expect.stringContaining(message), operation: { state } },
    },
  });
});

test.each(['rolling_back', 'superseded'])('left while %s, it exits 3, not 1', async (state) => {
  expect(await switchover('--json', [started, now(state)])).toMatchObject({
    code: 3,
    json: { error: { code: 'outcome_unknown', message: expect.stringContaining('goes on') } },
  });
});

test('left the instant that it names the operation, it exits 3', async () => {
  const ctrlC = `
    const { write } = process.stderr;
    process.stderr.write = function (...args) {
      this.write = write;
      process.kill(process.pid, 'SIGINT');
      return this.write(...args);
    };`;
  const preload = `--import=data:text/javascript,${encodeURIComponent(ctrlC)}`;
  expect(await switchover('--json', [started], [preload])).toMatchObject({
    code: 3,
    json: { error: { message: expect.stringContaining('goes on') } },
    seen: [{ method: 'POST' }],
  });
});

test('left while the old primary rejoins, it succeeds with a warning', async () => {
  expect(await switchover('--json', [started, now('switched', { epoch: 4 })])).toMatchObject({
    code: 0,
    json: { state: 'switched', epoch: 4 },
    stderr: expect.stringContaining('has not rejoined yet'),
  });
});

test('a lost answer to the request is an unknown outcome', async () => {
  expect(await switchover('--json', ['drop'])).toMatchObject({
    code: 3,
    json: { error: { code: 'outcome_unknown' } },
  });
});

test('a refusal lists every failed check', async () => {
  const errors = ['epoch', 'target'].map((field) => ({ field, message: `mend the ${field}` }));
  expect(await switchover('--json', [problem(409, 'preflight_failed', { errors })])).toMatchObject({
    code: 1,
    json: { error: { code: 'preflight_failed', errors } },
    stderr: expect.stringContaining('  - mend the epoch\n  - mend the target'),
  });
});

test('a dry run prints the plan and asks for nothing else', async () => {
  const planned = [200, { outcome: 'planned', shard: 'main', plan }];
  expect(await switchover('--dry-run', [planned])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Promote eu/pg-1 once it has everything, at epoch 4'),
    seen: [{ body: { dry_run: true } }],
  });
});
