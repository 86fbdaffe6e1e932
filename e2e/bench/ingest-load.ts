// Batches as agents make them, and the clients that send them.
import { request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { RESULTS_PATH, type Outcome, type ReportedResult } from '@probectl/contracts';
import { keptConnections } from './connections.ts';

const connections = keptConnections();

/** Of an HTTPS check, with one failure in fifty. No two neighbours have the same timings. */
function outcomeOf(index: number): Outcome {
  const ms = (typical: number): number => typical + ((index * typical * 7_919) % 2_000) / 100;
  const timings = { dns_ms: ms(3), connect_ms: ms(11), tls_ms: ms(23), first_byte_ms: ms(41) };
  const found = { duration_ms: ms(87), timings, cert_expires_at: '2031-03-01T12:00:00.000Z' };
  if (index % 50 !== 0) return { state: 'up', status: 200, ...found };
  const error = { code: 'unexpected_status', message: 'The status was 503, not 2xx' };
  return { state: 'down', status: 503, ...found, error };
}

/** `count` bodies of `size` results, all different and all fresh. */
export function makeBatches(checkIds: readonly string[], count: number, size: number): Buffer[] {
  const nowMs = Date.now();
  const resultOf = (index: number): ReportedResult => ({
    check_id: checkIds[index % checkIds.length] ?? '',
    check_revision: 1,
    slot_ms: nowMs - Math.floor(index / checkIds.length),
    outcome: outcomeOf(index),
  });
  return Array.from({ length: count }, (_, batch) => {
    const results = Array.from({ length: size }, (__, at) => resultOf(batch * size + at));
    return Buffer.from(JSON.stringify({ results }));
  });
}

/** Each token sends one batch at a time until `next` has none. Resolves to the results accepted. */
export async function sendBatches(
  url: string,
  tokens: readonly string[],
  next: () => Buffer | undefined,
): Promise<number> {
  let accepted = 0;
  const send = async (token: string): Promise<void> => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    for (let body = next(); body; body = next()) {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(url + RESULTS_PATH, { method: 'POST', agent: connections, headers }, resolve)
          .on('error', reject)
          .end(body);
      });
      const receipt = (await json(response)) as { accepted: number; rejected?: unknown[] };
      if (response.statusCode !== 202 || receipt.rejected?.length) {
        throw new Error(`${response.statusCode} ${JSON.stringify(receipt).slice(0, 500)}`);
      }
      accepted += receipt.accepted;
    }
  };
  await Promise.all(tokens.map(send));
  return accepted;
}

/** Results accepted a second, sending `batches` round and round. */
export async function acceptedPerSecond(
  url: string,
  tokens: readonly string[],
  batches: readonly Buffer[],
  durationMs: number,
): Promise<number> {
  const startedAtMs = performance.now();
  let sent = 0;
  const accepted = await sendBatches(url, tokens, () =>
    performance.now() - startedAtMs < durationMs ? batches[sent++ % batches.length] : undefined,
  );
  return (accepted * 1_000) / (performance.now() - startedAtMs);
}
