import pg from 'pg';
import type { Sql } from './statement-names.ts';

/** SQL with no parameters. With `keep` it is parsed once a session, and named by its own short text. */
export interface Statement {
  readonly text: string;
  readonly keep: boolean;
}

/** Statements, or the names of ones that the session has prepared. */
export type Preamble = readonly (Statement | { readonly prepared: string })[];

/** The statements that each connection's server is known to have kept. */
const kept = new WeakMap<pg.Connection, Set<string>>();

/** The part of pg's interface for custom queries that its types leave out. */
interface Submission {
  submit(connection: pg.Connection): Error | null;
  handleDataRow(message: { fields: (string | null)[] }): void;
  handleCommandComplete(message: unknown, connection: pg.Connection): void;
}
type Callback = (error: Error | null, result: pg.QueryResult) => void;
const Query = pg.Query as unknown as new (
  sql: Sql,
  values: unknown[],
  callback: Callback,
) => Submission;

/**
 * A query with parameters, sent in one round trip with the statements that must come before it. No
 * Sync lies between them, so after an error in one the server runs none of the rest: the query can
 * never run outside the transaction that its preamble begins.
 */
export class PrecededQuery extends Query {
  /** The first column of each row that the preamble returned. */
  readonly preambleRows: (string | null | undefined)[] = [];
  readonly #preamble: Preamble;
  #unfinished: number;

  constructor(preamble: Preamble, sql: Sql, values: unknown[], callback: Callback) {
    super(sql, values, callback);
    this.#preamble = preamble;
    this.#unfinished = preamble.length;
  }

  override submit(connection: pg.Connection): Error | null {
    connection.stream.cork();
    try {
      for (const statement of this.#preamble) {
        const name = 'prepared' in statement ? statement.prepared : parse(connection, statement);
        connection.bind({ statement: name }, true);
        connection.execute({}, true);
      }
      return super.submit(connection);
    } finally {
      connection.stream.uncork();
    }
  }

  override handleDataRow(message: { fields: (string | null)[] }): void {
    if (this.#unfinished > 0) this.preambleRows.push(message.fields[0]);
    else super.handleDataRow(message);
  }

  override handleCommandComplete(message: unknown, connection: pg.Connection): void {
    if (this.#unfinished === 0) return super.handleCommandComplete(message, connection);
    const finished = this.#preamble.at(-this.#unfinished--);
    if (finished && 'keep' in finished && finished.keep) {
      kept.set(connection, (kept.get(connection) ?? new Set<string>()).add(finished.text));
    }
  }
}

/** Has the server parse `statement` unless it has kept it, and gives its name there. */
function parse(connection: pg.Connection, { text, keep }: Statement): string {
  const name = keep ? text : '';
  if (keep && kept.get(connection)?.has(text)) return name;
  // An earlier try may have been parsed, and then have failed.
  if (keep) connection.close({ type: 'S', name }, true);
  connection.parse({ name, text, types: [] }, true);
  return name;
}
