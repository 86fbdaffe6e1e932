import pg from 'pg';

/** SQL with no parameters, or the name of a statement that the session has prepared. */
export type Preamble = readonly ({ readonly text: string } | { readonly prepared: string })[];

/** The part of pg's interface for custom queries that its types leave out. */
interface Submission {
  submit(connection: pg.Connection): Error | null;
  handleDataRow(message: { fields: (string | null)[] }): void;
  handleCommandComplete(message: unknown, connection: pg.Connection): void;
}
type Callback = (error: Error | null, result: pg.QueryResult) => void;
const Query = pg.Query as unknown as new (
  text: string,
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

  constructor(preamble: Preamble, text: string, values: unknown[], callback: Callback) {
    super(text, values, callback);
    this.#preamble = preamble;
    this.#unfinished = preamble.length;
  }

  override submit(connection: pg.Connection): Error | null {
    connection.stream.cork();
    try {
      for (const statement of this.#preamble) {
        if ('text' in statement)
          connection.parse({ name: '', text: statement.text, types: [] }, true);
        connection.bind({ statement: 'prepared' in statement ? statement.prepared : '' }, true);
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
    if (this.#unfinished > 0) this.#unfinished--;
    else super.handleCommandComplete(message, connection);
  }
}
