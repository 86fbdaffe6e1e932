import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';

/** "prob", in the file's header. */
const APPLICATION_ID = 0x70726f62;
const BUSY_TIMEOUT_MS = 5_000;
const SQLITE_BUSY = 5;

/** Append only. A file's `user_version` is how many of these it has had. */
const MIGRATIONS = [
  `
  -- One agent's results for one check. Queries start here, so none of them scans history.
  CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    tenant_id TEXT NOT NULL,
    check_id TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    location TEXT NOT NULL,
    oldest_slot_ms INTEGER NOT NULL,
    UNIQUE (tenant_id, check_id, agent_id)
  ) STRICT;
  CREATE INDEX series_by_age ON series (oldest_slot_ms);

  CREATE TABLE results (
    tenant_id TEXT NOT NULL,
    series_id INTEGER NOT NULL,
    slot_ms INTEGER NOT NULL,
    check_revision INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (tenant_id, series_id, slot_ms)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE agents (
    tenant_id TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    newest_slot_ms INTEGER NOT NULL,
    PRIMARY KEY (tenant_id, agent_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX agents_by_age ON agents (newest_slot_ms);
  `,
];

/** `IMMEDIATE` for writing: it waits its turn at the start, where a later upgrade would fail. */
export function inTransaction<T>(
  db: DatabaseSync,
  mode: 'DEFERRED' | 'IMMEDIATE',
  work: () => T,
): T {
  db.exec(`BEGIN ${mode}`);
  try {
    const value = work();
    db.exec('COMMIT');
    return value;
  } finally {
    if (db.isTransaction) db.exec('ROLLBACK');
  }
}

/** Opens the file, creating or upgrading it. Several processes may do so at once. */
export async function openDatabase(path: string): Promise<DatabaseSync> {
  const db = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    const version = inTransaction(db, 'DEFERRED', () => readVersion(db));
    await useWriteAheadLog(db);
    // FULL: a commit is on disk before it returns, and so before the stream is acknowledged.
    db.exec('PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864');
    if (version < MIGRATIONS.length) inTransaction(db, 'IMMEDIATE', () => migrate(db));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function readVersion(db: DatabaseSync): number {
  const read = (sql: string): number => Number(Object.values(db.prepare(sql).get() ?? {})[0]);
  const isEmpty = read('SELECT count(*) FROM sqlite_schema') === 0;
  if (!isEmpty && read('PRAGMA application_id') !== APPLICATION_ID) {
    throw new Error("it is another program's database; move it away");
  }
  const version = read('PRAGMA user_version');
  if (version > MIGRATIONS.length) {
    throw new Error(`it has format ${version}, from a newer probectl; run that release or a later`);
  }
  return version;
}

function migrate(db: DatabaseSync): void {
  for (const statements of MIGRATIONS.slice(readVersion(db))) db.exec(statements);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
}

/** Changing the journal mode upgrades a read lock, for which SQLite does not wait by itself. */
async function useWriteAheadLog(db: DatabaseSync): Promise<void> {
  const deadlineMs = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      return db.exec('PRAGMA journal_mode = WAL');
    } catch (error) {
      const busy = (error as { errcode?: number }).errcode === SQLITE_BUSY;
      if (!busy || performance.now() > deadlineMs) throw error;
      await sleep(10);
    }
  }
}
