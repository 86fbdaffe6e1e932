// By the runbook, with real pgBackRest: back to a time after a switchover, then further back, across it.
import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { waitFor } from '@probectl/devstack/testing';
import { ClusterStack } from './cluster.fixture.ts';
import { Load } from './load.fixture.ts';
import { followRunbook } from './runbook.fixture.ts';
import { STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(2 * STACK_TIMEOUT_MS);

const PATIENCE = { timeoutMs: 90_000 };
const CHECKS = 'SELECT name FROM checks ORDER BY name';

let stack, early, late;
beforeAll(async () => {
  stack = await ClusterStack.up('--backups');
});
afterAll(() => stack?.run('dev', 'down'));

/** Writes through both regions' APIs, then notes the time and what is there. */
async function writeAndNote() {
  const load = new Load(stack, { writers: 1, readers: 0 });
  await load.flowing().finally(() => load.stop());
  const { primary, epoch } = await stack.healthy();
  const checks = await stack.sql(primary, CHECKS);
  const [{ time }] = await stack.sql(primary, `SELECT to_json(clock_timestamp()) AS time`);
  return { primary, epoch, checks, time };
}
const restore = (time, ...flags) =>
  stack.run('cluster', 'restore', '--json', '--time', time, ...flags);
const refusalsOf = ({ code, json }) => [code, ...json.error.refusals.map(({ check }) => check)];

test('a restore keeps exactly the writes up to the time, at a higher epoch', async () => {
  await writeAndNote();
  const { backups } = (await stack.must('cluster', 'backup', '--json')).json;
  expect(backups[0].type).toBe('full');
  await waitFor('its end', () => Date.now() > Date.parse(backups.at(-1).finished_at));
  early = await writeAndNote();
  await stack.fitFor('eu-west');
  await stack.switchTo('eu-west');
  late = await writeAndNote();
  expect(late.checks.length).toBeGreaterThan(early.checks.length);
  await stack.sql(late.primary, 'TRUNCATE checks CASCADE; CREATE TABLE too_late ()');

  expect((await restore('2026-03-01T14:30:00')).code).toBe(2);
  expect(refusalsOf(await restore('2001-01-01T00:00:00Z'))).toEqual([1, 'data_loss', 'backups']);

  const fill = (word) => (word.startsWith('2026-') ? late.time : word);
  const printed = await followRunbook(stack, 'Restoring to a point in time', fill);
  expect(printed).toMatch(/Backups +newest \d+ s ago, WAL archived \d+ s ago\n/);
  const [, saved] = /had is saved on its host, in (.+)/.exec(printed);
  expect(existsSync(join(saved, 'global/pg_control'))).toBe(true);
  expect(await stack.healthy()).toEqual({ primary: late.primary, epoch: late.epoch + 1 });
  for (const node of stack.nodes) {
    expect(await stack.sql(node, CHECKS)).toEqual(late.checks);
    expect(await stack.sql(node, `SELECT WHERE to_regclass('too_late') IS NOT NULL`)).toEqual([]);
  }
  const listed = (await stack.must('cluster', 'backup', '--list', '--json')).json.backups;
  expect(listed.at(-1).timeline).toBe(3);
  await writeAndNote();
  const events = `SELECT details FROM audit_events WHERE action = 'cluster.restore'`;
  const [event] = await waitFor('the audit event', async () => {
    const rows = await stack.sql(late.primary, events);
    return rows.length > 0 && rows;
  });
  expect(event.details).toMatchObject({ restored_to: late.time, epoch: late.epoch + 1 });
});

test('onto a standby and an older timeline, it takes an unused one, and none follows until told', async () => {
  const flags = ['--time', early.time, '--to', 'us-east', '--accept-data-loss', '--json'];
  const { json } = await stack.must('cluster', 'restore', ...flags);
  expect(json).toMatchObject({ state: 'switched', epoch: late.epoch + 2 });
  expect(await stack.sql(json.to, CHECKS)).toEqual(early.checks);
  await stack.untilWritable('us-east');
  expect(await stack.report(json.to)).toMatchObject({
    data: { timeline: 4 },
    server: { standbys: [] },
  });
  await stack.must('cluster', 'rejoin', 'eu-west');
  await stack.must('cluster', 'rejoin', 'us-east');
  expect((await stack.healthy()).primary).toBe(json.to);

  const target = `${stack.file.regions['us-east'].api[0]}/healthz`;
  const created = await stack.api('us-east')('POST', '/v1/checks', { name: 'afterwards', target });
  expect(created.status).toBe(201);
  await stack.until('us-east', 'afterwards', 'up');
});

test('a broken repository stops no write, and the next primary pushes what a dead one could not', async () => {
  const idle = async () =>
    (await stack.must('cluster', 'backup', '--list', '--json')).json.backups.at(-1).timeline === 4;
  await waitFor('the backup that follows a restore', idle, PATIENCE);
  const archive = join(stack.dir, 'backups/archive');
  await rename(archive, `${archive}.away`);
  await writeFile(archive, '');
  const { primary, time, checks } = await writeAndNote();
  const failing = async () => {
    await stack.sql(primary, 'SELECT pg_switch_wal()');
    return Boolean((await stack.report(primary)).backups.problem);
  };
  await waitFor('the failure to show', failing, PATIENCE);
  expect((await stack.must('cluster', 'status')).stdout).toContain('FAILING');
  await stack.sql(primary, 'TRUNCATE checks CASCADE');
  await stack.must('dev', 'kill', primary);
  await rm(archive);
  await rename(`${archive}.away`, archive);
  await stack.must('cluster', 'failover', '--to', 'eu-west', '--attest-isolated');
  const { json } = await stack.must(
    'cluster',
    'restore',
    '--time',
    time,
    '--accept-data-loss',
    '--json',
  );
  expect(await stack.sql(json.to, CHECKS)).toEqual(checks);
});
