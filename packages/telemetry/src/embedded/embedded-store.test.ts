import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { exportAll, reporterAt, resultOf, rollUpAll } from '../store/results.fixture.ts';
import { storeSuite } from '../store/store-suite.fixture.ts';
import { DAY_MS, HOUR_MS, startOf } from '../tally/periods.ts';
import { MIGRATIONS, openDatabase } from './database.ts';
import { EmbeddedStore, STORE_FILE } from './embedded-store.ts';
import { prepareExports } from './exports.ts';
import { prepareReads } from './reads.ts';
import { prepareWrites } from './writes.ts';

const root = mkdtempSync(join(tmpdir(), 'probectl store '));
const newFolder = () => join(root, randomUUID());
const [tenant_id, check_id, reporter] = [randomUUID(), randomUUID(), reporterAt('us-east')];
const START_MS = startOf(Date.now(), DAY_MS) - 5 * DAY_MS;
const batchOf = (...slots: number[]) => ({
  tenant_id,
  reporter,
  results: slots.map((slot) => resultOf(check_id, START_MS + slot)),
});
const count = async (store: EmbeddedStore) =>
  (await store.history(tenant_id, { check_id, limit: 1_000 })).results.length;

const opened: EmbeddedStore[] = [];
async function open(folder: string) {
  const store = await EmbeddedStore.open(folder);
  opened.push(store);
  return store;
}

// The threads of a store that a failed test left open would keep the run from ending.
afterEach(() => Promise.allSettled(opened.splice(0).map((store) => store.close())));
afterAll(() => rmSync(root, { recursive: true }));

describe('as a telemetry store', () => {
  storeSuite(() => EmbeddedStore.open(newFolder()), 20);
});

test('several may create and fill one file at once', async () => {
  const folder = newFolder();
  const stores = await Promise.all([1, 2, 3].map(() => open(folder)));
  await Promise.all(
    stores.map(async (store) => {
      for (let slot = 0; slot < 20; slot++) await store.append(batchOf(slot, slot + 1));
      await store.close();
    }),
  );
  const reopened = await open(folder);
  expect(await count(reopened)).toBe(21);
  await reopened.close();
});

test('answers queries while another process holds the write lock', async () => {
  const folder = newFolder();
  const store = await open(folder);
  const other = new DatabaseSync(join(folder, STORE_FILE));
  other.exec('BEGIN IMMEDIATE');
  const appended = store.append(batchOf(1));
  expect(await count(store)).toBe(0);
  other.close();
  await appended;
  expect(await count(store)).toBe(1);
  await store.close();
});

const tallyOf = async (store: EmbeddedStore) => {
  const edges_ms = [START_MS, START_MS + 4 * DAY_MS];
  return (await store.tally(tenant_id, { check_ids: [check_id], edges_ms, latency: true })).tallies;
};
const halfHours = (count: number) => Array.from({ length: count }, (_, n) => (n * HOUR_MS) / 2);

test('opens a file of format 1 whole, and fills its rollups while an older ingest writes', async () => {
  const folder = newFolder();
  mkdirSync(folder);
  const older = new DatabaseSync(join(folder, STORE_FILE));
  older.exec(`PRAGMA journal_mode = WAL; ${MIGRATIONS[0]}`);
  older.exec(`PRAGMA application_id = ${0x70726f62}; PRAGMA user_version = 1`);
  older
    .prepare('INSERT INTO series VALUES (1, ?, ?, ?, ?, ?, ?)')
    .run(tenant_id, check_id, reporter.agent_id, reporter.agent, reporter.location, START_MS);
  const insert = older.prepare('INSERT INTO results VALUES (?, 1, ?, 1, ?)');
  const add = (slot: number) =>
    insert.run(tenant_id, START_MS + slot, JSON.stringify(resultOf(check_id, 0).outcome));
  halfHours(144).forEach(add);

  const store = await open(folder);
  const before = await tallyOf(store);
  expect(before).toMatchObject([{ up: 144 }]);
  const full = await exportAll(store);
  expect([full.results.length, await count(store)]).toEqual([144, 144]);
  await rollUpAll(store);
  expect(older.prepare('SELECT count(*) AS n FROM rollups').get()?.n).toBe(72 + 3);
  expect(await tallyOf(store)).toEqual(before);

  add(7);
  expect(await tallyOf(store)).toMatchObject([{ up: 145 }]);
  expect((await exportAll(store, full.cursor)).results).toMatchObject([{ slot_ms: START_MS + 7 }]);

  await rollUpAll(store);
  older.exec('DELETE FROM results');
  expect(await tallyOf(store)).toMatchObject([{ up: 145 }]);
  older.close();
  await store.close();
});

test('prunes to the millisecond, rollups and arrivals included', async () => {
  const folder = newFolder();
  const store = await open(folder);
  await store.append(batchOf(...halfHours(100)));
  await rollUpAll(store);
  while ((await store.prune(START_MS + DAY_MS + HOUR_MS + 1)).more);
  expect(await count(store)).toBe(49);
  expect(await tallyOf(store)).toMatchObject([{ up: 49 }]);
  await store.close();
  const db = new DatabaseSync(join(folder, STORE_FILE));
  expect(db.prepare('SELECT count(*) AS n FROM arrivals').get()?.n).toBe(49);
  db.close();
});

test.each([
  ['PRAGMA user_version = 99', /format 99, from a newer probectl/],
  ['CREATE TABLE theirs (x)', /another program's database/],
])('leaves untouched a file that had %s', async (statement, message) => {
  const folder = newFolder();
  const path = join(folder, STORE_FILE);
  mkdirSync(folder);
  const db = new DatabaseSync(path);
  db.exec(statement);
  db.close();
  const before = readFileSync(path);
  await expect(open(folder)).rejects.toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('names a file that is not a database', async () => {
  const folder = newFolder();
  mkdirSync(folder);
  writeFileSync(join(folder, STORE_FILE), 'x'.repeat(5_000));
  await expect(open(folder)).rejects.toThrow(/telemetry.sqlite: file is not a database/);
});

test('no statement scans a table or sorts, and pruning takes bounded steps', async () => {
  const db = await openDatabase(join(root, 'plans.sqlite'));
  const prepare = db.prepare.bind(db);
  const plans: unknown[] = [];
  db.prepare = (sql) => {
    plans.push(
      ...prepare(`EXPLAIN QUERY PLAN ${sql}`)
        .all()
        .map(({ detail }) => detail),
    );
    return prepare(sql);
  };
  prepareReads(db, 1_000);
  prepareExports(db);
  const writes = prepareWrites(db);
  expect(plans.length).toBeGreaterThan(9);
  expect(plans.join('\n')).not.toMatch(/SCAN (?!store|sqlite_sequence)|TEMP B-TREE/);

  writes.append({ batches: [batchOf(...Array(5_000).keys())], setAside: [] });
  expect(writes.prune(START_MS + 9_999)).toEqual({ more: true });
  expect(prepare('SELECT count(*) AS n FROM results').get()?.n).toBe(3_000);
  db.close();
});

test('the file stops growing once results are pruned as fast as they come', async () => {
  const db = await openDatabase(':memory:');
  const writes = prepareWrites(db);
  const checks = Array.from({ length: 50 }, () => randomUUID());
  const pagesByHour: number[] = [];
  for (let nowMs = START_MS; pagesByHour.length < 8; nowMs += 60_000) {
    const results = checks.map((id) => resultOf(id, nowMs));
    writes.append({ batches: [{ tenant_id, reporter, results }], setAside: [] });
    if (nowMs % 600_000 > 0) continue;
    while (writes.prune(nowMs - HOUR_MS).more || writes.rollUp(nowMs).more);
    if (nowMs % HOUR_MS === 0)
      pagesByHour.push(Number(db.prepare('PRAGMA page_count').get()?.page_count));
  }
  db.close();
  expect(pagesByHour[7]).toBeLessThanOrEqual(pagesByHour[3]! * 1.05);
});
