import pg from 'pg';
import { abortable } from '../waiting/deadline.ts';
import type { Endpoint } from './host-list.ts';
import { PrecededQuery, type Preamble } from './preceded-query.ts';
import { StatementNames, type Sql } from './statement-names.ts';

export interface Queryable {
  query<Row extends pg.QueryResultRow = pg.QueryResultRow>(
    text: string,
    values?: unknown[],
  ): Promise<pg.QueryResult<Row>>;
}

/**
 * One connection, which can always be ended at once. pg's own `end()` waits for the server, and so
 * never finishes on a link that has gone silent.
 */
export class Session implements Queryable {
  readonly client: pg.Client;
  readonly names = new StatementNames();
  /** Why this session can no longer be used. */
  failure: unknown;
  /** Set once the server has the fence's settings for this timeout, and its gate query prepared. */
  preparedTimeoutMs: number | undefined;
  /** Whether this session has shown the shard's own fence, so that a query may travel with the gate. */
  leadsToShard = false;
  #lastQueryFailed = false;

  private constructor(config: pg.ClientConfig) {
    this.client = new pg.Client({
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      fallback_application_name: 'ha-core',
      ...config,
    });
    // For the session's whole life: without a listener, an error between two queries would end
    // the process.
    this.client.on('error', (error) => this.destroy(error));
  }

  static async open(endpoint: Endpoint, signal: AbortSignal, readOnly = false): Promise<Session> {
    signal.throwIfAborted();
    const { config } = endpoint;
    const options = `${config.options ?? ''} -c default_transaction_read_only=on`;
    const session = new Session(readOnly ? { ...config, options } : config);
    try {
      await abortable(session.client.connect(), signal);
      return session;
    } catch (error) {
      session.destroy(error);
      throw error;
    }
  }

  get usable(): boolean {
    return this.failure === undefined;
  }

  /** pg reports an error before the status that follows it, so after one, assume so. */
  get inTransaction(): boolean {
    return this.#lastQueryFailed || this.client.getTransactionStatus() !== 'I';
  }

  query<Row extends pg.QueryResultRow = pg.QueryResultRow>(
    sql: Sql,
    values?: unknown[],
  ): Promise<pg.QueryResult<Row>> {
    return new Promise((resolve, reject) => {
      if (!this.usable) throw this.failure;
      // pg takes values beside a named statement too, though its types do not say so.
      this.client.query<Row>(sql as string, values ?? [], (error: Error | null, result) => {
        this.#lastQueryFailed = Boolean(error);
        if (error) reject(error);
        else resolve(result);
      });
    });
  }

  /** Whether the server's own backend answered the login. A pooler makes up a process id. */
  async isDirect(): Promise<boolean> {
    const { processID } = this.client as { processID?: number };
    const { rows } = await this.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    return rows[0]?.pid === processID;
  }

  /** As `query`, in one round trip with `preamble`. `onPreamble` gets its rows before this settles. */
  queryAfter(
    preamble: Preamble,
    sql: Sql,
    values: unknown[],
    onPreamble: (rows: readonly unknown[]) => void,
  ): Promise<pg.QueryResult> {
    return new Promise((resolve, reject) => {
      const query = new PrecededQuery(preamble, sql, values, (error, result) => {
        this.#lastQueryFailed = Boolean(error);
        onPreamble(query.preambleRows);
        if (error) reject(error);
        else resolve(result);
      });
      this.client.query(query);
    });
  }

  /** Sends several statements in one round trip, and gives the last one's result. */
  async script<Row extends pg.QueryResultRow>(text: string): Promise<pg.QueryResult<Row>> {
    const results: pg.QueryResult<Row> | pg.QueryResult<Row>[] = await this.query<Row>(text);
    return Array.isArray(results) ? results[results.length - 1] : results;
  }

  /** Runs `task`. If `signal` aborts first, destroys the session and rejects with the reason. */
  async during<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    try {
      return await abortable(task(), signal);
    } catch (error) {
      if (signal.aborted) this.destroy(signal.reason);
      throw error;
    }
  }

  /** Drops the socket. Queries in flight reject, and the server rolls back when it notices. */
  destroy(reason: unknown): void {
    this.failure ??= reason;
    this.client.connection.stream.destroy();
  }

  /** Says goodbye, so that the server logs nothing, without waiting to hear back. */
  close(): void {
    if (this.usable) this.client.end().catch(() => {});
    this.destroy(new Error('the session was closed'));
  }
}
