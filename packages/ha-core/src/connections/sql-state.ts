import pg from 'pg';

/** The SQLSTATE of an error that the server sent. */
export function sqlState(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

/** Another transaction got in the way, or on a standby, replay did. Running again can succeed. */
export function isConflict(error: unknown): boolean {
  return /^(40001|40P01)$/.test(sqlState(error) ?? '');
}

/** A statement ran past `statement_timeout` or `lock_timeout`, or was cancelled. */
export function isCancellation(error: unknown): boolean {
  return /^(57014|55P03)$/.test(sqlState(error) ?? '');
}

/** The node failed, not the SQL: a lost connection, no resources, a shutdown, read-only. */
export function isNodeFault(error: unknown): boolean {
  return /^(080|53|57P|58|25006|25P0[34])/.test(sqlState(error) ?? '');
}

/** Errors at `COMMIT` that only arise before the commit record is written. */
export function provesRollback(error: unknown): boolean {
  return /^(2|4(?!0003)|P0)/.test(sqlState(error) ?? '');
}

/** Of a prepared statement that used to work: it is gone, or a migration has changed its types. */
export function isStaleStatement(error: unknown): boolean {
  return /^(26000|0A000|42(?!501))/.test(sqlState(error) ?? '');
}

/** A table or function that the fence needs does not exist. */
export function isMissingObject(error: unknown): boolean {
  return /^(42P01|42883)$/.test(sqlState(error) ?? '');
}
