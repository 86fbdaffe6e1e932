/* oxlint-disable jest/no-standalone-expect -- tests call these methods */
import { setTimeout as sleep } from 'node:timers/promises';
import { RESULTS_PATH } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import { client } from './probectl.fixture.ts';

const LOCATION = 'drill';
const CHECKS = ['reported-1', 'reported-2', 'reported-3', 'reported-4'];
const PATIENCE = { timeoutMs: 90_000 };

/**
 * Stand-ins for agents, which send to a region's ingest replicas in turn and record every reply.
 * Like an agent, each sends a batch until it has a receipt, and never after.
 */
export class Reporters {
  /** As `check agent slot`. */
  readonly acknowledged: string[] = [];
  /** Every reply but a receipt, as `{ url, status, retryAfter }`. Status 0 is no reply at all. */
  readonly refusals = [];
  readonly #receipts = new Map<string, number>();
  readonly #loops: Promise<void>[] = [];
  #stopped = false;

  private constructor(
    readonly stack,
    readonly region,
  ) {}

  static async start(stack, region, agents = ['one', 'two', 'three']) {
    const reporters = new Reporters(stack, region);
    const create = async (path, body) => {
      const reply = await stack.api(region)('POST', path, body);
      expect(reply.status).toBe(201);
      return reply.json;
    };
    const fields = { target: 'http://127.0.0.1:1', interval: '1s', locations: [LOCATION] };
    const checks = await Promise.all(
      CHECKS.map((name) => create('/v1/checks', { name, ...fields })),
    );
    for (const name of agents) {
      const { token } = await create('/v1/agents', { name, location: LOCATION });
      reporters.#loops.push(reporters.#report(name, token, checks));
    }
    return reporters;
  }

  /** Waits until each of these replicas has acknowledged a few more batches. */
  flowing(...replicas) {
    const urls = replicas.map(
      (replica) => this.stack.file.regions[this.region].ingest[replica - 1],
    );
    const count = (url) => this.#receipts.get(url) ?? 0;
    const before = urls.map(count);
    const flows = () => urls.every((url, index) => count(url) >= before[index] + 6);
    return waitFor(`receipts from replicas ${replicas.join(', ')}`, flows, PATIENCE);
  }

  /** Resolves once every batch that was begun has its receipt. */
  async stop() {
    this.#stopped = true;
    await Promise.all(this.#loops);
  }

  /** What the API lists, in the form of `acknowledged`. */
  async listed() {
    const all = [];
    for (const check of CHECKS) {
      for (let cursor = ''; cursor !== null;) {
        const path = `/v1/checks/${check}/results?limit=1000${cursor && `&cursor=${cursor}`}`;
        const { json } = await this.stack.api(this.region)('GET', path);
        expect(json.missing_regions).not.toContain(this.region);
        all.push(
          ...json.items.map((one) => `${check} ${one.agent} ${Date.parse(one.scheduled_at)}`),
        );
        cursor = json.next;
      }
    }
    return all;
  }

  async #report(agent, token, checks) {
    const outcome = { state: 'up', duration_ms: 1, timings: {} };
    for (let turn = 0; !this.#stopped;) {
      const slot_ms = Date.now();
      const results = checks.map(({ id }) => ({
        check_id: id,
        check_revision: 1,
        slot_ms,
        outcome,
      }));
      const send = () => {
        const { ingest } = this.stack.file.regions[this.region];
        return this.#send(ingest[turn++ % ingest.length], token, results);
      };
      await waitFor('a receipt', send, PATIENCE);
      this.acknowledged.push(...checks.map(({ name }) => `${name} ${agent} ${slot_ms}`));
      await sleep(100);
    }
  }

  async #send(url, token, results) {
    const reply = await client(url, token)('POST', RESULTS_PATH, { results }).catch(
      () => undefined,
    );
    if (reply?.json?.accepted === results.length) {
      return this.#receipts.set(url, (this.#receipts.get(url) ?? 0) + 1);
    }
    this.refusals.push({
      url,
      status: reply?.status ?? 0,
      retryAfter: reply?.headers.get('retry-after'),
    });
    return undefined;
  }
}
