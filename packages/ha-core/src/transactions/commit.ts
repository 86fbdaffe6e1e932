import type { Session } from '../connections/session.ts';
import { provesRollback } from '../connections/sql-state.ts';
import { TimeoutError } from '../waiting/deadline.ts';
import type { OpenTransaction } from './transaction.ts';

export type CommitOutcome =
  { readonly kind: 'done' } | { readonly kind: 'not_done' | 'unknown'; readonly error: unknown };

/**
 * A transaction that wrote nothing waits for no standby, yet its caller may be about to acknowledge
 * what it read: a row whose own commit was never confirmed. One WAL record makes it wait.
 */
const WRITE_AND_COMMIT = `SELECT pg_logical_emit_message(true, 'ha-core', ''::text); COMMIT`;

/** Commits, and says which of the three things happened. Only time can cut it short. */
export async function commit(
  session: Session,
  tx: OpenTransaction,
  timeoutMs: number,
): Promise<CommitOutcome> {
  if (!session.usable) return { kind: 'not_done', error: session.failure };

  // A cancelled wait for the standby is reported as success, with a warning. The routine that raised
  // it is the one part of that warning which is the same in every language.
  let unconfirmed: Error | undefined;
  const onNotice = (notice: { routine?: string; message?: string }): void => {
    if (notice.routine === 'SyncRepWaitForLSN') unconfirmed = new Error(notice.message);
  };
  session.client.on('notice', onNotice);
  const overdue = setTimeout(
    () => session.destroy(new TimeoutError('the commit was not confirmed in time')),
    timeoutMs,
  );
  try {
    const settings = tx.changedSettings
      ? `SELECT public.cluster_settings(${Math.ceil(timeoutMs)}, true);`
      : '';
    const { command } = await session.script(
      settings + (tx.wroteRows ? 'COMMIT' : WRITE_AND_COMMIT),
    );
    if (unconfirmed) return { kind: 'unknown', error: unconfirmed };
    // After a swallowed error, the server answers COMMIT with ROLLBACK.
    return command === 'COMMIT' ? { kind: 'done' } : { kind: 'not_done', error: tx.error };
  } catch (error) {
    if (provesRollback(error)) return { kind: 'not_done', error: tx.error ?? error };
    session.destroy(error);
    return { kind: 'unknown', error: session.failure };
  } finally {
    clearTimeout(overdue);
    session.client.off('notice', onNotice);
  }
}
