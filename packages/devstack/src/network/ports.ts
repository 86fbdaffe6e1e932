import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { DevstackError } from '../devstack-error.ts';

export const LOOPBACK = '127.0.0.1';

/** Below every system's default ephemeral range, so no outgoing connection takes an idle port. */
const FIRST_PORT = 20_000;
const PORT_COUNT = 10_000;
const ATTEMPTS = 200;

export interface PortClaim {
  readonly port: number;
  release(): void;
}

/**
 * Claims a free loopback port: `preferred` if it can be had.
 *
 * A port lies unbound before its server starts and while that is killed. So that no other stack or
 * test picks it then, the claim holds a twin UDP port, which the kernel frees when we exit.
 */
export async function claimPort(preferred?: number): Promise<PortClaim> {
  const kept = preferred === undefined ? undefined : await claimExactly(preferred);
  if (kept) return kept;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const claim = await claimExactly(FIRST_PORT + randomInt(PORT_COUNT));
    if (claim) return claim;
  }
  throw new DevstackError(
    'no_free_port',
    `Found no free port on ${LOOPBACK} from ${FIRST_PORT} to ${FIRST_PORT + PORT_COUNT - 1}. Stop some other servers.`,
  );
}

/** A free loopback port that stays claimed until this process ends. */
export async function freePort(): Promise<number> {
  return (await claimPort()).port;
}

async function claimExactly(port: number): Promise<PortClaim | undefined> {
  const twin = createSocket('udp4').unref();
  const trial = createServer((socket) => socket.destroy());
  try {
    await once(twin.bind(port - PORT_COUNT, LOOPBACK), 'listening');
    await once(trial.listen(port, LOOPBACK), 'listening');
    await once(trial.close(), 'close');
    return { port, release: () => void twin.close() };
  } catch {
    twin.close();
    return undefined;
  }
}
