import type { QueryResult } from 'pg';
import type { Statement } from '../connections/preceded-query.ts';
import type { Session } from '../connections/session.ts';
import type { Sql } from '../connections/statement-names.ts';
import { PREPARED_GATE } from '../fence/schema.ts';

/**
 * The start of a transaction, held back to travel with its first query, which saves a round trip.
 * That query runs before anyone has seen the gate, so neither its result nor its error reaches the
 * work unless the gate turns out to be the expected one, and nothing is committed either.
 */
export class DeferredOpening {
  /** The gate was not the expected one, or was not reached. The transaction must be rolled back. */
  missed = false;
  readonly #session: Session;
  readonly #statements: readonly Statement[];
  readonly #expectedGate: string;
  #opened: Promise<unknown> | undefined;

  constructor(session: Session, statements: readonly Statement[], expectedGate: string) {
    this.#session = session;
    this.#statements = statements;
    this.#expectedGate = expectedGate;
  }

  /** Runs a query in the transaction, opening that first. */
  query(sql: Sql, values?: unknown[]): Promise<QueryResult> {
    // Without parameters the text may hold several statements, which that protocol does not allow.
    if (this.#opened || !Array.isArray(values) || values.length === 0) {
      return this.open().then(() => this.#session.query(sql, values));
    }
    const preamble = [...this.#statements, { prepared: PREPARED_GATE }];
    const first = this.#session.queryAfter(preamble, sql, values, (parts) => this.#compare(parts));
    this.#opened = first.catch(() => {});
    return first.then(
      (result) => (this.missed ? Promise.reject(missedError()) : result),
      (error: unknown) => {
        throw this.missed ? missedError() : error;
      },
    );
  }

  /** Resolves once the transaction is open under the expected gate. */
  async open(): Promise<void> {
    await (this.#opened ??= this.#session
      .script<{ part: string | null }>(
        `${this.#statements.map(({ text }) => text).join(';')};EXECUTE ${PREPARED_GATE}`,
      )
      .then(
        ({ rows }) => this.#compare(rows.map(({ part }) => part)),
        () => this.#compare([]),
      ));
    if (this.missed) throw missedError();
  }

  #compare(parts: readonly unknown[]): void {
    // pg reports twice on a query whose values it cannot encode.
    this.missed ||= parts.join('|') !== this.#expectedGate;
  }
}

function missedError(): Error {
  return new Error('The server has changed since it was last judged; the work will be run again.');
}
