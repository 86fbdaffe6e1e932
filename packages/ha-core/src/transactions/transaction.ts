import type { QueryResult, QueryResultRow } from 'pg';
import type { Rehearsal } from '../buffer/rehearsal.ts';
import type { Queryable, Session } from '../connections/session.ts';
import {
  isCancellation,
  isConflict,
  isNodeFault,
  isStaleStatement,
  sqlState,
} from '../connections/sql-state.ts';
import type { Sql } from '../connections/statement-names.ts';
import type { DeferredOpening } from './deferred-opening.ts';
import { endsTransaction, mayChangeFenceSettings } from './statement-text.ts';

export interface QueryOptions {
  /** Have the server plan this text once a session. Ignored behind a pooler. */
  readonly prepare?: boolean;
}

/** What `work` gets. `query` is pg's, and ha-core alone begins and ends the transaction. */
export interface Transaction extends Queryable {
  /** The shard's epoch, as this transaction sees it. */
  readonly epoch: number;
  query<Row extends QueryResultRow = QueryResultRow>(
    text: string,
    values?: unknown[],
    options?: QueryOptions,
  ): Promise<QueryResult<Row>>;
}

/** May be run more than once, so it must have no effect outside its transaction. */
export type Work<T> = (tx: Transaction) => Promise<T>;

const IN_FAILED_TRANSACTION = '25P02';
const ABANDONED = new Error('the work ended with a query still running');
const DO_NOT_END = 'Do not COMMIT or ROLLBACK here: return to commit, or throw to roll back.';
const CHANGES_ROWS = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE']);

/** Lends a session to `work`, and remembers what happened on it whatever `work` makes of that. */
export class OpenTransaction implements Transaction {
  readonly epoch: number;
  /** The error that aborted the transaction, not those that merely followed from it. */
  error: unknown;
  wroteRows = false;
  changedSettings = false;
  /** The work ended the transaction in a way that its text did not show, so it may have committed. */
  escaped = false;
  readonly #session: Session;
  readonly #channel: { query(sql: Sql, values?: unknown[]): Promise<QueryResult> };
  readonly #rehearsal: Rehearsal | undefined;
  #inFlight = 0;
  #over = false;

  constructor(session: Session, epoch: number, opening?: DeferredOpening, rehearsal?: Rehearsal) {
    this.#rehearsal = rehearsal;
    this.#channel = opening ?? session;
    this.#session = session;
    this.epoch = epoch;
  }

  /** Whether the database, rather than the work, is why the transaction failed. */
  get interrupted(): boolean {
    const { error } = this;
    const lost = !this.#session.usable && this.#session.failure !== ABANDONED;
    return lost || isNodeFault(error) || isConflict(error) || isCancellation(error);
  }

  readonly query = async <Row extends QueryResultRow>(
    text: string,
    values?: unknown[],
    options?: QueryOptions,
  ): Promise<QueryResult<Row>> => {
    if (this.#over) throw new Error('This transaction has ended; await every query in it.');
    if (endsTransaction(text)) {
      this.#over = true;
      throw new Error(DO_NOT_END);
    }
    if (mayChangeFenceSettings(text)) {
      this.changedSettings = true;
      // The change may outlive this transaction, so later ones here make their own settings.
      this.#session.preparedTimeoutMs = undefined;
    }
    const { names, preparedTimeoutMs } = this.#session;
    // A session is unprepared behind a pooler, and once its work may have dropped its statements.
    const named = options?.prepare && preparedTimeoutMs !== undefined;
    let result: QueryResult<Row>;
    this.#inFlight++;
    try {
      result = await this.#channel.query(named ? names.of(text) : text, values);
    } catch (error) {
      if (named && !names.hasSucceeded(text)) names.forget(text);
      // The work is then run again on a new session.
      else if (named && isStaleStatement(error)) this.#session.destroy(error);
      if (sqlState(error) !== IN_FAILED_TRANSACTION) this.error = error;
      throw error;
    } finally {
      this.#inFlight--;
    }
    this.error = undefined;
    if (named) names.noteSuccess(text);
    if (!this.#session.inTransaction) {
      this.#over = this.escaped = true;
      throw new Error(DO_NOT_END);
    }
    this.#rehearsal?.note(text, values);
    this.wroteRows ||= Boolean(result.rowCount) && CHANGES_ROWS.has(result.command);
    return result;
  };

  /** Runs `work`. Afterwards the session is no longer `work`'s to use, even if it kept `this`. */
  async run<T>(work: Work<T>): Promise<T> {
    try {
      const value = await work(this);
      if (this.#over) throw new Error('The work ended its own transaction; nothing is confirmed.');
      if (this.#inFlight > 0) throw new Error('The work returned with a query still running.');
      return value;
    } finally {
      this.#over = true;
      // A query that is yet to be sent would otherwise follow the ROLLBACK, outside any fence.
      if (this.#inFlight > 0) this.#session.destroy(ABANDONED);
    }
  }
}
