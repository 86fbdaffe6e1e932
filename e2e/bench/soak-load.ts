// Ten times the usual load, which we take to be 1,000 checks each minute from two locations, a
// change a second, two reads a second, one open console and ten checks that keep failing.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { IssuedAgent, Outcome } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import type { LocalStack } from './local-stack.ts';

const CHECKS = 10_000;
const FLAPPING = 100;
const INTERVAL_MS = 60_000;
const CHANGES_PER_SECOND = 10;
const READS_PER_SECOND = 20;
const TABS = 10;
const TAB_REFRESH_MS = 2_500;
/** Long enough to open an incident, and then to resolve it. */
const FLAP_MS = 3 * INTERVAL_MS;
const SWITCHOVER_EVERY_MS = 150_000;
const WEBHOOK_PATH = '/webhook';
const BACKLOG_AGE = /^probectl_ingest_backlog_age_seconds\S* (\S+)$/m;

export interface Tally {
  probes: number;
  pages: number;
  changes: number;
  reads: number;
  switchovers: number;
  readonly failures: string[];
}

export class SoakLoad {
  readonly tally: Tally = {
    probes: 0,
    pages: 0,
    changes: 0,
    reads: 0,
    switchovers: 0,
    failures: [],
  };
  readonly #stack: LocalStack;
  readonly #regions: readonly string[];
  readonly #target = createServer((request, response) => {
    this.tally[request.url === WEBHOOK_PATH ? 'pages' : 'probes']++;
    const failing = request.url === '/flapping' && Math.floor(Date.now() / FLAP_MS) % 2 === 1;
    response.writeHead(failing ? 503 : 200).end();
  });

  constructor(stack: LocalStack) {
    this.#stack = stack;
    this.#regions = Object.keys(stack.file.regions);
  }

  /**
   * Fills the stores to their retention, so that old results leave as fast as new ones come.
   * Resolves to how many that took.
   */
  async prepare(retentionMs: number): Promise<number> {
    await once(this.#target.listen(0, '127.0.0.1').unref(), 'listening');
    const checks = Array.from({ length: CHECKS }, (_, n) => this.#check(n));
    const channels = [{ name: 'soak', type: 'webhook', url: this.#url(WEBHOOK_PATH) }];
    await this.#stack.api('/v1/apply', { body: { checks, channels } });
    const stored = await this.#stack.everyCheck();
    let past = 0;
    for (const region of this.#regions) {
      const body = { name: `past-${region}`, location: region };
      const { token } = await this.#stack.api<IssuedAgent>('/v1/agents', { body });
      const nowMs = Date.now();
      for (let ageMs = 2 * INTERVAL_MS; ageMs < retentionMs; ageMs += INTERVAL_MS) {
        const results = stored.map(({ id }) => ({
          check_id: id,
          check_revision: 1,
          slot_ms: nowMs - ageMs,
          outcome: pastOutcome(),
        }));
        await this.#stack.report(region, token, results);
        past += results.length;
      }
    }
    await waitFor('the stores to take it all', () => this.#isStored(), { timeoutMs: 600_000 });
    return past;
  }

  async #isStored(): Promise<boolean> {
    const ingests = Object.values(this.#stack.file.regions).flatMap(({ ingest }) => ingest);
    const pages = await Promise.all(
      ingests.map(async (url) => (await fetch(`${url}/metrics`)).text()),
    );
    return pages.every((page) => Number(BACKLOG_AGE.exec(page)?.[1]) < 5);
  }

  /** Resolves once `signal` has aborted and every request has its answer. */
  async run(signal: AbortSignal): Promise<void> {
    this.tally.probes = this.tally.pages = 0;
    const every = async (
      periodMs: number,
      step: (turn: number) => Promise<void>,
    ): Promise<void> => {
      await sleep(Math.random() * periodMs, undefined, { signal }).catch(() => {});
      for (let turn = 0; !signal.aborted; turn++) {
        const rested = sleep(periodMs, undefined, { signal }).catch(() => {});
        await step(turn).catch((error: unknown) => this.tally.failures.push(String(error)));
        await rested;
      }
    };
    await Promise.all([
      ...times(CHANGES_PER_SECOND, (writer) => every(1_000, (turn) => this.#change(writer, turn))),
      ...times(READS_PER_SECOND, (reader) => every(1_000, (turn) => this.#read(reader, turn))),
      ...times(TABS, (tab) => every(TAB_REFRESH_MS, () => this.#get(tab, '/v1/overview'))),
      every(SWITCHOVER_EVERY_MS, (turn) => this.#switchOver(turn)),
    ]);
    this.#target.close();
  }

  /** Each check and label that is made is new, so a cache that never forgets one will grow. */
  async #change(writer: number, turn: number): Promise<void> {
    const region = this.#region(writer);
    const name = `brief-${writer}-${Math.floor(turn / 3)}`;
    const edited = this.#check(
      FLAPPING + ((turn * CHANGES_PER_SECOND + writer) % (CHECKS - FLAPPING)),
    );
    const labels = { ...edited.labels, release: `r${turn}` };
    const [method, path, body] = (
      [
        ['POST', '/v1/checks', { ...this.#check(FLAPPING), name, interval: '1s' }],
        ['PUT', `/v1/checks/${edited.name}`, { ...edited, labels }],
        ['DELETE', `/v1/checks/${name}`, undefined],
      ] as const
    )[(turn % 3) as 0 | 1 | 2];
    await this.#stack.api(path, { region, method, body });
    this.tally.changes++;
  }

  #read(reader: number, turn: number): Promise<void> {
    const check = `/v1/checks/check-${(turn * READS_PER_SECOND + reader) % CHECKS}`;
    const paths = [check, `${check}/results?limit=20`, check, '/v1/incidents?limit=20'];
    return this.#get(reader, paths[(reader + turn) % paths.length] ?? check);
  }

  async #get(client: number, path: string): Promise<void> {
    await this.#stack.api(path, { region: this.#region(client) });
    this.tally.reads++;
  }

  async #switchOver(turn: number): Promise<void> {
    await this.#stack.run('cluster', 'switchover', '--to', this.#region(turn + 1), '--yes');
    this.tally.switchovers++;
  }

  #check(n: number): { name: string; labels: object } & Record<string, unknown> {
    return {
      name: `check-${n}`,
      target: this.#url(n < FLAPPING ? '/flapping' : '/steady'),
      interval: `${INTERVAL_MS}ms`,
      labels: { team: `t${n % 20}` },
      alert: { channels: ['soak'] },
    };
  }

  #region(n: number): string {
    return this.#regions[n % this.#regions.length] ?? '';
  }

  #url(path: string): string {
    return `http://127.0.0.1:${(this.#target.address() as AddressInfo).port}${path}`;
  }
}

/**
 * Like what an agent reports of the target. Were they all alike, they would pack four times as well as
 * those that replace them, and backups would grow for a whole retention period.
 */
function pastOutcome(): Outcome {
  const timings = { connect_ms: msNear(0.4), first_byte_ms: msNear(16), transfer_ms: msNear(0.03) };
  return { state: 'up', duration_ms: msNear(17), timings, status: 200, http_version: '1.1' };
}

/** From an eighth of `typical` to eight times as much, to the hundredth. */
function msNear(typical: number): number {
  return Math.round(typical * 8 ** (2 * Math.random() - 1) * 100) / 100;
}

function times<T>(count: number, make: (n: number) => T): T[] {
  return Array.from({ length: count }, (_, n) => make(n));
}
