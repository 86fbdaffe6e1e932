import { once } from 'node:events';
import { connect } from 'node:net';
import { z } from 'zod';
import type { Layout } from '../layout/layout.ts';
import { LOOPBACK } from '../network/ports.ts';
import type { Member } from './fleet.ts';

const ATTEMPT_TIMEOUT_MS = 5_000;

const writesSchema = z.object({
  cluster: z.object({ writes_usable: z.boolean(), writes_reason: z.string().nullish() }),
});

/**
 * Throws, with the reason, unless the process answers. `alive` asks no more than that, since a
 * process started into a broken stack may rightly never be `ready`.
 */
export async function expectProcess(
  level: 'alive' | 'ready',
  { plan, process }: Member,
  layout: Layout,
  outer: AbortSignal,
): Promise<true> {
  const signal = AbortSignal.any([outer, AbortSignal.timeout(ATTEMPT_TIMEOUT_MS)]);
  if (plan.kind === 'nats') {
    const socket = connect(layout.addresses.port(plan.name), LOOPBACK);
    await once(socket, 'data', { signal }).finally(() => socket.destroy());
  }
  // An agent listens nowhere.
  if (plan.kind === 'agent' && !process.logTail) throw new Error('it has logged nothing');
  if (!plan.url) return true;

  const path = level === 'alive' ? '/healthz' : '/readyz';
  const response = await fetch(`${plan.url}${path}`, { signal });
  const body = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status} ${body.slice(0, 500)}`);
  if (level === 'ready' && plan.kind === 'service') {
    const { cluster } = writesSchema.parse(JSON.parse(body));
    if (!cluster.writes_usable) throw new Error(`it cannot write: ${cluster.writes_reason}`);
  }
  return true;
}
