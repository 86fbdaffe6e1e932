import { request, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { socketFault } from '../network/socket-fault.ts';
import { down, unknown, type Fault } from '../run/fault.ts';
import type { Run } from '../run/run.ts';
import { handshakeFault } from '../tls/handshake.ts';
import type { Hop } from './request.ts';

export const MAX_BODY_BYTES = 10 * 1024 * 1024;
/** How much of a body is read when nothing asserts on it. */
const SAMPLE_BYTES = 1024 * 1024;
const MAX_HEADER_BYTES = 256 * 1024;
/** Over all runs in this process. */
const MAX_HELD_BYTES = 256 * 1024 * 1024;

let heldBytes = 0;

export interface Reply {
  readonly status: number;
  /** As name, value, name, value, one character a byte. */
  readonly rawHeaders: readonly string[];
  /** Still compressed; empty unless it was kept. */
  readonly body: Buffer;
}

export type BodyPlan = 'skip' | 'discard' | 'keep';

export function headerValues({ rawHeaders }: Reply, name: string): string[] {
  const key = name.toLowerCase();
  return rawHeaders.filter((_, at) => at % 2 === 1 && rawHeaders[at - 1]?.toLowerCase() === key);
}

/** A header's values as text. */
export function headerTexts(reply: Reply, name: string): string[] {
  return headerValues(reply, name).map((value) => Buffer.from(value, 'latin1').toString());
}

export function bodyTooLarge(): Fault {
  return down(
    'body_too_large',
    'The body is over 10 MiB, the most that assertions read; check a smaller page, or drop the body assertions',
  );
}

/** One request and its reply. `plan` sees the head, and says what is to become of the body. */
export function exchange(
  run: Run,
  socket: Socket,
  hop: Hop,
  headers: string[],
  plan: (reply: Reply) => BodyPlan,
): Promise<Reply> {
  run.enter('first_byte_ms');
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const fail = (error: NodeJS.ErrnoException): void => {
      // Clients ignore whatever follows a complete reply.
      if (!incoming?.complete) reject(exchangeFault(error, hop.url.host));
    };
    const outgoing = request({
      createConnection: () => socket,
      method: hop.method,
      path: hop.url.pathname + hop.url.search,
      headers,
      maxHeaderSize: MAX_HEADER_BYTES,
      // Takes what curl and browsers take, such as bare line feeds. Strictness guards connections
      // that are shared, and this one carries a single reply.
      insecureHTTPParser: true,
    });
    outgoing.on('error', fail);
    outgoing.on('upgrade', (response) => resolve(replyOf(response)));
    outgoing.on('response', (response) => {
      incoming = response;
      response.on('error', fail);
      const reply = replyOf(response);
      const bodyPlan = plan(reply);
      if (bodyPlan === 'skip' || run.ended) return resolve(reply);

      run.enter('transfer_ms');
      const chunks: Buffer[] = [];
      let bytes = 0;
      if (bodyPlan === 'keep') run.onEnd(() => (heldBytes -= bytes));
      response.on('data', (chunk: Buffer) => {
        if (run.ended) return;
        bytes += chunk.length;
        if (bodyPlan === 'discard') {
          if (bytes > SAMPLE_BYTES) resolve(reply);
          return;
        }
        chunks.push(chunk);
        heldBytes += chunk.length;
        if (bytes > MAX_BODY_BYTES) reject(bodyTooLarge());
        else if (heldBytes > MAX_HELD_BYTES) {
          reject(unknown('agent_resources', 'Too many large bodies are being read here at once'));
        }
      });
      response.on('end', () => resolve({ ...reply, body: Buffer.concat(chunks.splice(0)) }));
    });
    outgoing.end(hop.body?.bytes);
  });
}

const NO_BODY = Buffer.alloc(0);

function replyOf({ statusCode = 0, rawHeaders }: IncomingMessage): Reply {
  return { status: statusCode, rawHeaders, body: NO_BODY };
}

function exchangeFault(error: NodeJS.ErrnoException, host: string): Fault {
  if (error.code === 'HPE_HEADER_OVERFLOW') {
    return down('headers_too_large', `${host} sent more than 256 KiB of headers`);
  }
  if (error.code?.startsWith('HPE_')) {
    return down(
      'malformed_response',
      `The reply from ${host} is not valid HTTP/1.1 (${error.message}); check the scheme and port`,
    );
  }
  // Under TLS 1.3, a server refuses a client only after the handshake seems to have succeeded.
  return error.code?.startsWith('ERR_SSL_')
    ? handshakeFault(error, host)
    : socketFault(error, host);
}
