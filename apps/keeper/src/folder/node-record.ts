import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { ConfigurationError, operationSchema } from '@probectl/contracts';
import type { LedgerStore } from '../switchover/ledger.ts';

const FORMAT_VERSION = 1;
const SQLITE_BUSY = 5;

export interface Remembered {
  readonly shard: string;
  readonly node: string;
  readonly heldData: boolean;
  readonly upstream?: string;
  readonly highestEpoch?: number;
  /** The data was rewound, and has not streamed since. */
  readonly rewound?: boolean;
  /** An operator has told it to rejoin; then, what only it had has been saved, at `savedTo`. */
  readonly rejoin?: 'approved' | 'saved';
  readonly savedTo?: string;
  /** An operation that asks nothing more of this node, even if it is later promoted by hand. */
  readonly rejoinedAfter?: string;
  /** Data recovered from a backup: beside the node's own, to be put in its place, or there. */
  readonly restore?: {
    readonly id: string;
    readonly timeline: number;
    readonly state: 'staged' | 'ordered' | 'installed';
    readonly savedTo?: string;
  };
}

/**
 * What a keeper must not forget, kept outside PostgreSQL's folder so that it outlives a clone.
 * SQLite's lock keeps a second keeper out, and the kernel frees it however this one dies.
 */
export class NodeRecord {
  readonly #db: DatabaseSync;
  #current: Remembered;

  constructor(dataDir: string, identity: Pick<Remembered, 'shard' | 'node'>) {
    this.#db = new DatabaseSync(join(dataDir, 'keeper.db'));
    try {
      this.#db.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
      throw refusal('is in use by another keeper; stop that one first');
    }
    if (Number(this.#db.prepare('PRAGMA user_version').get()?.user_version) > FORMAT_VERSION) {
      throw refusal('was written by a newer keeper; run that release');
    }
    // One flush for each change, since a switchover's decision is written inside its pause.
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    this.#db.exec(`CREATE TABLE IF NOT EXISTS node (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
                   CREATE TABLE IF NOT EXISTS operations (id TEXT PRIMARY KEY, json TEXT NOT NULL);
                   PRAGMA user_version = ${FORMAT_VERSION}`);
    const stored = this.#db.prepare('SELECT json FROM node').get()?.json;
    this.#current = stored
      ? (JSON.parse(String(stored)) as Remembered)
      : { ...identity, heldData: false };
    const { shard, node } = this.#current;
    if (shard !== identity.shard || node !== identity.node) {
      throw refusal(`belongs to ${node} of shard ${shard}; give this node its own folder`);
    }
  }

  readonly operations: LedgerStore = {
    load: () =>
      this.#db
        .prepare('SELECT json FROM operations')
        .all()
        .map(({ json }) => operationSchema.parse(JSON.parse(String(json)))),
    save: (operation, forget) => {
      this.#db
        .prepare('REPLACE INTO operations VALUES (?, ?)')
        .run(operation.id, JSON.stringify(operation));
      for (const id of forget) this.#db.prepare('DELETE FROM operations WHERE id = ?').run(id);
    },
  };

  get current(): Remembered {
    return this.#current;
  }

  /** The change is on disk when this returns. */
  update(change: Partial<Remembered>): void {
    const next = { ...this.#current, ...change };
    const json = JSON.stringify(next);
    if (json === JSON.stringify(this.#current)) return;
    this.#db.prepare('REPLACE INTO node VALUES (1, ?)').run(json);
    this.#current = next;
  }
}

function refusal(problem: string): ConfigurationError {
  return new ConfigurationError([`PROBECTL_DATA_DIR ${problem}`]);
}
