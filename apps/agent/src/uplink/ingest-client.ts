import { problemSchema } from '@probectl/contracts';
import { Agent, request } from 'undici';

/** Why a request did not do its job. */
export interface Failure {
  /** `unreachable` is true of the whole server; the others may be of one route only. */
  readonly kind: 'unreachable' | 'unauthorized' | 'throttled' | 'unusable';
  readonly reason: string;
  readonly retryAfterMs?: number;
}

export interface Reply {
  readonly kind: 'reply';
  readonly status: number;
  readonly json: unknown;
  readonly retryAfterMs: number | undefined;
}

const MAX_REPLY_BYTES = 128 * 1024 * 1024;
const MAX_RETRY_AFTER_MS = 300_000;

/** Requests under the agent's token. Redirects are not followed, so the token goes nowhere else. */
export class IngestClient {
  readonly #token: string;
  readonly #dispatcher = new Agent({
    // Per pause, not in all: a long list of checks may take a while on a slow link.
    bodyTimeout: 5_000,
    maxResponseSize: MAX_REPLY_BYTES,
    connect: { timeout: 30_000 },
    allowH2: false,
  });

  constructor(token: string) {
    this.#token = token;
  }

  /** A POST if there is a `body`. `deadlineMs` is for the start of the reply. */
  async call(
    url: string,
    { body, deadlineMs, signal }: { body?: string; deadlineMs: number; signal: AbortSignal },
  ): Promise<Reply | (Failure & { readonly timedOut: boolean })> {
    const cancel = new AbortController();
    const abandoned = Promise.withResolvers<never>();
    const abandon = (): void => {
      cancel.abort();
      // undici heeds the signal only once it has a connection, which a blackhole never gives it.
      abandoned.reject(new Error(`no answer within ${Math.round(deadlineMs)} ms`));
    };
    const deadline = setTimeout(abandon, deadlineMs);
    signal.addEventListener('abort', abandon);
    try {
      const response = await Promise.race([
        abandoned.promise,
        request(url, {
          dispatcher: this.#dispatcher,
          method: body === undefined ? 'GET' : 'POST',
          headers: {
            authorization: `Bearer ${this.#token}`,
            'user-agent': 'probectl-agent',
            ...(body !== undefined && { 'content-type': 'application/json' }),
          },
          body,
          signal: cancel.signal,
        }),
      ]);
      clearTimeout(deadline);
      const text = await response.body.text();
      return {
        kind: 'reply',
        status: response.statusCode,
        // Something in between may echo the request, and what it says is logged.
        json: parseJson(response.statusCode < 300 ? text : text.replaceAll(this.#token, '***')),
        retryAfterMs: retryAfterMs(String(response.headers['retry-after']), Date.now()),
      };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { kind: 'unreachable', reason: message || `${code}`, timedOut: cancel.signal.aborted };
    } finally {
      clearTimeout(deadline);
      signal.removeEventListener('abort', abandon);
    }
  }
}

/** For a reply that is not the one the protocol promises. */
export function failureOf({ status, json, retryAfterMs }: Reply): Failure {
  const detail = problemSchema.safeParse(json).data?.detail.slice(0, 300);
  const reason = `HTTP ${status}: ${detail ?? 'not a reply from probectl ingest'}`;
  if (status === 401 || status === 403) return { kind: 'unauthorized', reason };
  return { kind: status === 429 ? 'throttled' : 'unusable', reason, retryAfterMs };
}

export function retryAfterMs(header: string, nowMs: number): number | undefined {
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - nowMs;
  return waitMs >= 0 ? Math.min(waitMs, MAX_RETRY_AFTER_MS) : undefined;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
