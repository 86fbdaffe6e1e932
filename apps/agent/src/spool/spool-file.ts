import { DatabaseSync } from 'node:sqlite';
import { ConfigurationError } from '@probectl/contracts';

const FORMAT = 1;

const SCHEMA = `
  -- Ids are never reused, so a range of them means the same rows when its batch is acknowledged.
  CREATE TABLE results (id INTEGER PRIMARY KEY AUTOINCREMENT, json TEXT NOT NULL) STRICT;
  CREATE TABLE state (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
  PRAGMA user_version = ${FORMAT};
`;

/** Rows from `lowId` to `highId`, inclusive. */
export interface IdRange {
  readonly lowId: number;
  readonly highId: number;
}

export interface Change {
  readonly delivered: IdRange | undefined;
  readonly results: readonly string[];
  readonly state: ReadonlyMap<string, string>;
}

/** The SQLite file. Its write-ahead log is checksummed, so a torn tail loses only what was torn. */
export class SpoolFile {
  readonly #database: DatabaseSync;
  readonly #maxBytes: number;

  constructor(path: string, maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#database = new DatabaseSync(path);
    try {
      // Exclusive, so that it needs no shared memory, and a full disk cannot fault a mapping.
      this.#database.exec('PRAGMA locking_mode = EXCLUSIVE');
      const format = this.#number('PRAGMA user_version');
      if (format > FORMAT) {
        throw new ConfigurationError([
          `${path} was written by a newer probectl (format ${format}); upgrade this agent, or set another PROBECTL_DATA_DIR`,
        ]);
      }
      this.#database.exec(`
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA journal_size_limit = ${4 * 1024 * 1024};
      `);
      if (format === 0) this.#database.exec(`BEGIN; ${SCHEMA} COMMIT;`);
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  /** Makes the change, all or nothing. Returns how many old results made way for it. */
  write({ delivered, results, state }: Change): number {
    const database = this.#database;
    database.exec('BEGIN');
    try {
      if (delivered) {
        database
          .prepare('DELETE FROM results WHERE id BETWEEN ? AND ?')
          .run(delivered.lowId, delivered.highId);
      }
      for (const [key, json] of state) {
        database.prepare('REPLACE INTO state VALUES (?, ?)').run(key, json);
      }
      let dropped = 0;
      if (results.length > 0) {
        const insert = database.prepare('INSERT INTO results (json) VALUES (?)');
        for (const json of results) insert.run(json);
        dropped = this.#trim();
      }
      database.exec('COMMIT');
      return dropped;
    } catch (error) {
      if (database.isTransaction) database.exec('ROLLBACK');
      throw error;
    }
  }

  /** Newest first. */
  resultsBelow(id: number): Iterable<{ id: number; json: string }> {
    return this.#database
      .prepare('SELECT id, json FROM results WHERE id < ? ORDER BY id DESC')
      .iterate(id) as Iterable<{ id: number; json: string }>;
  }

  state(): [key: string, json: string][] {
    const rows = this.#database.prepare('SELECT key, json FROM state').all();
    return rows.map(({ key, json }) => [String(key), String(json)]);
  }

  close(): void {
    this.#database.close();
  }

  #trim(): number {
    let dropped = 0;
    while (this.#resultBytes() > this.#maxBytes) {
      const { changes } = this.#database
        .prepare('DELETE FROM results WHERE id IN (SELECT id FROM results ORDER BY id LIMIT 100)')
        .run();
      if (changes === 0) break;
      dropped += Number(changes);
    }
    return dropped;
  }

  /** The cached checks do not count, or enough of them would leave no room for results. */
  #resultBytes(): number {
    return this.#number(`
      SELECT (page_count - freelist_count) * page_size - (SELECT total(octet_length(json)) FROM state)
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size
    `);
  }

  #number(sql: string): number {
    return Number(Object.values(this.#database.prepare(sql).get() ?? {})[0]);
  }
}
