/* oxlint-disable jest/no-standalone-expect -- tests call these methods */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@probectl/devstack/testing';

const isAcknowledged = ({ status }) => status >= 200 && status < 300;
/** Status 0 is no reply at all. Anything but these says that nothing was written. */
const isInDoubt = ({ status, code }) =>
  status === 0 || status === 500 || code === 'write_outcome_unknown';

/** Writers and readers on a stack's APIs, which record every reply. Each write creates one check. */
export class Load {
  /** Each is `{ name, region, status, code, retryAfter, sentAtMs, endedAtMs }`, in order of ending. */
  readonly writes = [];
  readonly reads = [];
  readonly #prefix = `load-${randomBytes(4).toString('hex')}`;
  readonly #stopped = new AbortController();
  readonly #stack;
  readonly #regions;
  readonly #keyed;
  readonly #loops;
  #sent = 0;

  /** `writers` and `readers` are per region. `keyed` writes carry an Idempotency-Key. */
  constructor(
    stack,
    {
      writers = 2,
      readers = 1,
      pauseMs = 50,
      keyed = false,
      regions = Object.keys(stack.file.regions),
    } = {},
  ) {
    this.#stack = stack;
    this.#regions = regions;
    this.#keyed = keyed;
    const { signal } = this.#stopped;
    const repeat = async (request) => {
      while (!signal.aborted) {
        await request();
        await sleep(pauseMs, undefined, { signal }).catch(() => {});
      }
    };
    this.#loops = regions.flatMap((region) => [
      ...Array.from({ length: writers }, () => repeat(() => this.write(region))),
      ...Array.from({ length: readers }, () => repeat(() => this.read(region))),
    ]);
  }

  get acknowledged() {
    return this.writes.filter(isAcknowledged);
  }

  /** Every write or read that did not succeed. */
  get failures() {
    return [...this.writes, ...this.reads].filter((reply) => !isAcknowledged(reply));
  }

  write(region) {
    const name = `${this.#prefix}-${this.#sent++}`;
    // No agent is at that location, so thousands of these cost no probes.
    const check = { name, target: 'http://127.0.0.1:1', interval: '1h', locations: ['nowhere'] };
    const headers = this.#keyed ? { 'idempotency-key': name } : {};
    return this.#send(this.writes, { name, region }, 'POST', '/v1/checks', check, headers);
  }

  read(region) {
    return this.#send(this.reads, { region }, 'GET', '/v1/checks?limit=1');
  }

  /** Waits until each region has acknowledged a write that was sent after this call. */
  flowing(regions = this.#regions) {
    const sinceMs = performance.now();
    const flows = (region) =>
      this.acknowledged.some((write) => write.region === region && write.sentAtMs > sinceMs);
    return waitFor(`writes in ${regions.join(' and ')}`, () => regions.every(flows), {
      timeoutMs: 90_000,
    });
  }

  /** Resolves once every request in flight has its reply. */
  async stop() {
    this.#stopped.abort();
    await Promise.all(this.#loops);
    return this;
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }

  /** Stops, and lists what `node` has wrong: checks and their audit events, against the replies. */
  async discrepancies(node) {
    await this.stop();
    const rows = await this.#stack.sql(
      node,
      `SELECT name, count(*) FILTER (WHERE is_check)::int AS checks, count(*) FILTER (WHERE NOT is_check)::int AS events
       FROM (SELECT name, true AS is_check FROM checks
             UNION ALL SELECT target->>'name', false FROM audit_events WHERE action = 'check.create') found
       WHERE starts_with(name, $1) GROUP BY name`,
      [this.#prefix],
    );
    const stored = new Map<string, any>(rows.map((row) => [row.name, row]));
    const wrong = { lost: [], refusedButPresent: [], notOnce: [] };
    for (const write of this.writes) {
      const row = stored.get(write.name);
      if (!row && isAcknowledged(write)) wrong.lost.push(write);
      if (row && !isAcknowledged(write) && !isInDoubt(write)) wrong.refusedButPresent.push(write);
      if (row && (row.checks !== 1 || row.events !== 1)) wrong.notOnce.push(row);
    }
    return wrong;
  }

  /** Stops, and expects every acknowledged write on `node` exactly once, and no refused one. */
  async expectIntact(node) {
    expect(await this.discrepancies(node)).toEqual({
      lost: [],
      refusedButPresent: [],
      notOnce: [],
    });
    expect(this.acknowledged.length).toBeGreaterThan(0);
  }

  async #send(replies, about, ...request) {
    const sentAtMs = performance.now();
    const outcome = await this.#stack
      .api(about.region)(...request)
      .then(
        ({ status, json, headers }) => ({
          status,
          code: json?.code,
          reason: status === 503 ? json?.reason : undefined,
          retryAfter: headers.get('retry-after'),
        }),
        (error) => ({ status: 0, code: error.cause?.code ?? error.name }),
      );
    const reply = { ...about, ...outcome, sentAtMs, endedAtMs: performance.now() };
    replies.push(reply);
    return reply;
  }
}
