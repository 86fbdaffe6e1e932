import type { Session } from '../connections/session.ts';
import { isMissingObject } from '../connections/sql-state.ts';
import { readNodeState } from '../fence/node-state.ts';
import { PREPARED_GATE } from '../fence/schema.ts';
import type { Observation } from '../fence/verdict.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import type { ShardView } from '../probing/shard-view.ts';

/**
 * Sends `opening`, and says what the server is as that transaction sees it. The same round trip reads
 * the gate. Only if that differs from the last one seen does it take a second, to ask why; the view
 * then learns of the change.
 */
export async function begin(
  view: ShardView,
  node: DatabaseNode,
  session: Session,
  opening: string,
  timeoutMs: number,
): Promise<Observation> {
  const readGate =
    session.preparedTimeoutMs === timeoutMs
      ? `EXECUTE ${PREPARED_GATE}`
      : `SELECT public.cluster_gate() part, public.cluster_settings(${Math.ceil(timeoutMs)}, true)`;
  let observation: Observation = { kind: 'not_installed' };
  try {
    const { rows } = await session.script<{ part: string | null }>(`${opening};${readGate}`);
    if (node.state?.gate === rows.map(({ part }) => part).join('|')) return node.observation;
  } catch (error) {
    if (!isMissingObject(error)) throw error;
    view.observe(node, observation, performance.now());
    return observation;
  }
  const askedAt = performance.now();
  const state = await readNodeState(session);
  if (state) observation = { kind: 'state', state };
  view.observe(node, observation, askedAt);
  return observation;
}
