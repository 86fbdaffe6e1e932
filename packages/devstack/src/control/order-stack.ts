import { DevstackError, messageOf, type DevstackErrorCode } from '../devstack-error.ts';
import { readProcessRecord } from '../folder/process-record.ts';
import { readStackFile } from '../folder/stack-file.ts';
import { isAlive } from '../processes/process-table.ts';
import { ORDERS_PATH, type Order, type OrderOutcome } from '../supervisor/orders.ts';

/** Longer than the supervisor's own waits, so that its reason is the one shown. */
const TIMEOUT_MS = { start: 200_000, other: 45_000 };

/** Injects or lifts a fault in the stack in `dir`, and resolves once that has taken effect. */
export async function orderStack(dir: string, order: Order): Promise<OrderOutcome> {
  const stack = await readStackFile(dir);
  const supervisor = stack && readProcessRecord(dir)?.supervisor;
  if (!supervisor || !isAlive(supervisor)) {
    throw new DevstackError(
      'not_running',
      `No stack is running in ${dir}. Start one with \`probectl dev up\`, or set PROBECTL_DEV_DIR.`,
    );
  }
  let response: Response;
  try {
    response = await fetch(`${stack.supervisor.url}${ORDERS_PATH}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${stack.supervisor.token}` },
      body: JSON.stringify(order),
      signal: AbortSignal.timeout(TIMEOUT_MS[order.action === 'start' ? 'start' : 'other']),
    });
  } catch (error) {
    throw new DevstackError(
      'supervisor_unreachable',
      `The stack's supervisor did not answer (${messageOf(error)}). \`probectl dev down\` ends it.`,
    );
  }
  if (response.ok) return (await response.json()) as OrderOutcome;
  const { code, message } = (await response.json()) as { code: DevstackErrorCode; message: string };
  throw new DevstackError(code, message);
}
