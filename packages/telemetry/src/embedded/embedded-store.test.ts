import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { reporterAt, resultOf, storeSuite } from '../store/store-suite.fixture.ts';
import { openDatabase } from './database.ts';
import { EmbeddedStore, STORE_FILE } from './embedded-store.ts';
import { prepareReads } from './reads.ts';
import { prepareWrites } from './writes.ts';

const root = mkdtempSync(join(tmpdir(), 'probectl store '));
const newFolder = () => join(root, randomUUID());
const [tenant_id, check_id, reporter] = [randomUUID(), randomUUID(), reporterAt('us-east')];
const batchOf = (...slots: number[]) => ({
  tenant_id,
  reporter,
  results: slots.map((slot) => resultOf(check_id, slot)),
});
const count = async (store: EmbeddedStore) =>
  (await store.history(tenant_id, { check_id, limit: 1_000 })).results.length;

afterAll(() => rmSync(root, { recursive: true }));

describe('as a telemetry store', () => {
  storeSuite(() => EmbeddedStore.open(newFolder()));
});

test('several may create and fill one file at once', async () => {
  const folder = newFolder();
  const stores = await Promise.all([1, 2, 3].map(() => EmbeddedStore.open(folder)));
  await Promise.all(
    stores.map(async (store) => {
      for (let slot = 0; slot < 20; slot++) await store.append(batchOf(slot, slot + 1));
      await store.close();
    }),
  );
  const reopened = await EmbeddedStore.open(folder);
  expect(await count(reopened)).toBe(21);
  await reopened.close();
});

test('answers queries while another process holds the write lock', async () => {
  const folder = newFolder();
  const store = await EmbeddedStore.open(folder);
  const other = new DatabaseSync(join(folder, STORE_FILE));
  other.exec('BEGIN IMMEDIATE');
  const appended = store.append(batchOf(1));
  expect(await count(store)).toBe(0);
  other.close();
  await appended;
  expect(await count(store)).toBe(1);
  await store.close();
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
  await expect(EmbeddedStore.open(folder)).rejects.toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('names a file that is not a database', async () => {
  const folder = newFolder();
  mkdirSync(folder);
  writeFileSync(join(folder, STORE_FILE), 'x'.repeat(5_000));
  await expect(EmbeddedStore.open(folder)).rejects.toThrow(
    /telemetry.sqlite: file is not a database/,
  );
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
  const writes = prepareWrites(db);
  expect(plans.length).toBeGreaterThan(9);
  expect(plans.join('\n')).not.toMatch(/SCAN|TEMP B-TREE/);

  writes.append([batchOf(...Array(5_000).keys())]);
  expect(writes.prune(9_999)).toEqual({ more: true });
  expect(prepare('SELECT count(*) AS n FROM results').get()?.n).toBe(3_000);
  db.close();
});
