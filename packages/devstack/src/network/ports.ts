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

/**
 * Claims a free loopback port until this process ends: `preferred` if it can be had.
 *
 * A port lies unbound before its server starts and while that is killed. So that no other stack or
 * test picks it then, the claim holds a twin UDP port, which the kernel frees when we exit.
 */
export async function freePort(preferred?: number): Promise<number> {
  if (preferred !== undefined && (await claim(preferred))) return preferred;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = FIRST_PORT + randomInt(PORT_COUNT);
    if (await claim(port)) return port;
  }
  throw new DevstackError(
    'no_free_port',
    `Found no free port on ${LOOPBACK} from ${FIRST_PORT} to ${FIRST_PORT + PORT_COUNT - 1}. Stop some other servers.`,
  );
}

async function claim(port: number): Promise<boolean> {
  const twin = createSocket('udp4').unref();
  const trial = createServer((socket) => socket.destroy());
  try {
    await once(twin.bind(port - PORT_COUNT, LOOPBACK), 'listening');
    await once(trial.listen(port, LOOPBACK), 'listening');
    await once(trial.close(), 'close');
    return true;
  } catch {
    twin.close();
    return false;
  }
}
