import type { Session } from '../connections/session.ts';
import { isMissingObject } from '../connections/sql-state.ts';

/** Readies a new session for transactions with this timeout, unless it leads to a pooler. */
export async function prepareSession(session: Session, timeoutMs: number): Promise<void> {
  const { processID } = session.client as { processID?: number };
  try {
    const { rows } = await session.query<{ prepared: boolean }>(
      'SELECT public.cluster_prepare_session($1, $2) AS prepared',
      [processID, Math.ceil(timeoutMs)],
    );
    if (rows[0]?.prepared) session.preparedTimeoutMs = timeoutMs;
  } catch (error) {
    if (!isMissingObject(error)) throw error;
  }
}
