import { randomUUID } from 'node:crypto';
import {
  formatPath,
  mayBeSiloed,
  RESIDENCY_HEADER,
  RESIDENCY_PATH,
  trustedUrls,
  UNCONFINED,
  validate,
  wrongRegionSchema,
} from '@probectl/contracts/core';
import type { z } from 'zod';
import { CommandError, EXIT } from '../command/failure.ts';
import { describeNetworkError, firstAnswering } from './first-answering.ts';
import { readJson } from './read-json.ts';
import { problemIn, Refusal } from './refusal.ts';

/** Longer than a server holds a write during a switchover. */
const REQUEST_TIMEOUT_MS = 30_000;
const FIRST_ANSWER_MS = 5_000;
/** Once one server has refused, a better answer is not worth a long wait. */
const SECOND_OPINION_MS = 1_500;
/** Servers that keep sending on to new addresses are not followed for ever. */
const MAX_SENT_ON_URLS = 16;

export interface Endpoint {
  /** With no trailing slash. */
  readonly urls: readonly string[];
  readonly token: string;
  /** Whether this is the local stack. */
  readonly local?: boolean;
  /** What to do when nothing answers, and when the token is not accepted. */
  readonly hints: { readonly unreachable: string; readonly unauthorized: string };
}

export interface RequestOptions {
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  readonly body?: unknown;
  readonly timeoutMs?: number;
  /** A POST that changes nothing, such as a dry run: its outcome is never in doubt. */
  readonly readOnly?: boolean;
  /** The reply is not JSON: its body is given unread, as a stream. */
  readonly streamed?: boolean;
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

type Attempt =
  | { readonly kind: 'answered'; readonly body: unknown }
  | { readonly kind: 'refused'; readonly refusal: Refusal }
  | { readonly kind: 'lost'; readonly why: string; readonly mayHaveArrived: boolean };

/** Talks to whichever of an endpoint's URLs answers, and stays with it while it does. */
export class Client {
  readonly #endpoint: Endpoint;
  readonly #silent = new Map<string, string>();
  /** Where servers in other regions have sent us, and the refusals of those servers. */
  readonly #sentOn = new Set<string>();
  readonly #wrongRegions = new Map<string, Refusal>();
  #mayBeConfined: boolean;
  #url: string | undefined;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
    this.#mayBeConfined = mayBeSiloed(endpoint.token);
  }

  /** A client that will try even the URLs that have failed this one. */
  afresh(): Client {
    return new Client(this.#endpoint);
  }

  get local(): boolean {
    return this.#endpoint.local ?? false;
  }

  /** The URL that gave the last answer. */
  get url(): string | undefined {
    return this.#url;
  }

  get<T extends z.ZodType>(path: string, reply: T, options?: RequestOptions): Promise<z.output<T>> {
    return this.request('GET', path, reply, options);
  }

  /** Sends a request to each URL at most once. Throws a `CommandError` with the right exit code. */
  async request<T extends z.ZodType>(
    method: Method,
    path: string,
    reply: T,
    options: RequestOptions = {},
  ): Promise<z.output<T>> {
    // One key for every attempt: that is what makes it safe to ask the next server.
    const key = method === 'GET' || options.readOnly ? undefined : randomUUID();
    const refusals = new Map<string, Refusal>();
    let doubt: string | undefined;

    for (let url = await this.#choose(refusals); url; url = await this.#choose(refusals)) {
      const attempt =
        (await this.#askFirst(url)) ?? (await this.#send(url, method, path, key, options));
      if (attempt.kind === 'answered') return readReply(url, reply, attempt.body);
      if (attempt.kind === 'lost') {
        this.#silent.set(url, attempt.why);
        if (key && attempt.mayHaveArrived) doubt ??= `${url}: ${attempt.why}`;
      } else if (attempt.refusal.code === 'wrong_region') {
        this.#sendOn(url, attempt.refusal);
      } else {
        const { refusal } = attempt;
        refusals.set(url, refusal);
        if (refusal.code === 'write_outcome_unknown') doubt ??= refusal.problem.detail ?? url;
        // Only a server's own trouble is worth taking to another.
        if (refusal.status < 500) break;
      }
      this.#url = undefined;
    }

    // A later refusal says nothing of an earlier attempt, which may still commit.
    if (doubt) throw outcomeUnknown(doubt);
    const answers = [...refusals.values()].sort((a, b) => +isPointer(a) - +isPointer(b));
    throw answers.find(({ status }) => status < 500) ?? answers[0] ?? this.#unreachable();
  }

  async #choose(refusals: ReadonlyMap<string, Refusal>): Promise<string | undefined> {
    if (this.#url) return this.#url;
    const left = [...new Set([...this.#sentOn, ...this.#endpoint.urls])].filter(
      (url) => !this.#silent.has(url) && !this.#wrongRegions.has(url) && !refusals.has(url),
    );
    const judged = [...refusals.values()].some((refusal) => !isPointer(refusal));
    const search = await firstAnswering(left, judged ? SECOND_OPINION_MS : FIRST_ANSWER_MS);
    for (const [url, why] of search.silent) this.#silent.set(url, why);
    this.#url = search.url;
    return search.url;
  }

  /**
   * A siloed tenant's paths and bodies name its checks, so they go only to a server that has just
   * said that it serves the tenant. Gives the reason if this one does not.
   */
  async #askFirst(url: string): Promise<Attempt | undefined> {
    if (!this.#mayBeConfined) return undefined;
    const asked = await this.#send(url, 'GET', RESIDENCY_PATH, undefined, {
      timeoutMs: FIRST_ANSWER_MS,
    });
    if (asked.kind === 'lost') return { ...asked, mayHaveArrived: false };
    if (asked.kind === 'answered') return undefined;
    // A release without this route serves only `main`, and may be in any region.
    const why = 'does not say whether it serves this tenant; it may need an upgrade';
    return asked.refusal.status === 404 ? { kind: 'lost', why, mayHaveArrived: false } : asked;
  }

  #sendOn(from: string, refusal: Refusal): void {
    const offered = wrongRegionSchema.safeParse(refusal.problem).data?.urls ?? [];
    const trusted = trustedUrls(offered, this.#endpoint.urls);
    for (const url of trusted) if (this.#sentOn.size < MAX_SENT_ON_URLS) this.#sentOn.add(url);
    const hint =
      trusted.length < offered.length
        ? 'The token is sent only to PROBECTL_URL, and over HTTPS to names under it. If you trust that address, put it there.'
        : undefined;
    this.#wrongRegions.set(from, new Refusal(refusal.status, refusal.problem, hint));
  }

  async #send(
    url: string,
    method: Method,
    path: string,
    key: string | undefined,
    { query = {}, body, streamed, timeoutMs = REQUEST_TIMEOUT_MS }: RequestOptions,
  ): Promise<Attempt> {
    const target = new URL(url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) target.searchParams.set(name, String(value));
    }
    try {
      const response = await fetch(target, {
        method,
        headers: {
          accept: 'application/json',
          authorization: `Bearer ${this.#endpoint.token}`,
          ...(key && { 'idempotency-key': key }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
        },
        ...(body !== undefined && { body: JSON.stringify(body) }),
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      });
      const { ok, status } = response;
      if (ok && response.headers.get(RESIDENCY_HEADER) === UNCONFINED) this.#mayBeConfined = false;
      if (ok && streamed) return { kind: 'answered', body: response.body ?? [] };
      const reply = await readJson(response.body ?? []);
      if (ok) return { kind: 'answered', body: reply };
      const problem = problemIn(reply);
      if (!problem) {
        const why = `HTTP ${status}, from something that is not probectl`;
        return { kind: 'lost', why, mayHaveArrived: status >= 500 };
      }
      const hint = status === 401 ? this.#endpoint.hints.unauthorized : undefined;
      return { kind: 'refused', refusal: new Refusal(status, problem, hint) };
    } catch (error) {
      const why = describeNetworkError(error);
      return { kind: 'lost', why, mayHaveArrived: why !== 'connection refused' };
    }
  }

  #unreachable(): CommandError {
    const [wrongRegion] = this.#wrongRegions.values();
    if (wrongRegion && this.#silent.size === 0) return wrongRegion;
    const tried = [...this.#silent].map(([url, reason]) => ({ url, reason }));
    const lines = tried.map(({ url, reason }) => `  ${url}: ${reason}`);
    const advice = wrongRegion?.message ?? this.#endpoint.hints.unreachable;
    const message = ['No server answered:', ...lines, advice].join('\n');
    return new CommandError(EXIT.unknown, 'unreachable', message, { tried });
  }
}

/** An admin outside a silo's regions only says where to ask. */
function isPointer({ code }: Refusal): boolean {
  return code === 'shard_elsewhere';
}

function readReply<T extends z.ZodType>(url: string, schema: T, body: unknown): z.output<T> {
  const reply = validate(schema, body);
  if (reply.ok) return reply.value;
  const where = formatPath(reply.problems[0]?.path ?? []);
  throw new CommandError(
    EXIT.unknown,
    'unexpected_reply',
    `The reply from ${url} was not understood${where && ` at ${where}`}. Check that the URL is probectl's, and that this CLI is as new as the server.`,
  );
}

function outcomeUnknown(cause: string): CommandError {
  return new CommandError(
    EXIT.unknown,
    'write_outcome_unknown',
    `The change may or may not have been made (${cause}).\nLook before you repeat it; \`probectl apply\` is always safe to repeat.`,
  );
}
