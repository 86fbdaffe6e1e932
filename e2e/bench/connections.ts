import { Agent } from 'node:http';

/**
 * For `node:http`, since `fetch` would take CPU time from the system being measured. With no timeout,
 * it would keep an idle socket until the server closes it, and now and then send just as that happens.
 */
export function keptConnections(): Agent {
  return new Agent({ keepAlive: true, timeout: 30_000 });
}
