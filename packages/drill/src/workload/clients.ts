import { isInDoubt, succeeded } from '../checker/evidence.ts';
import type { LeaseRound, Read, Write } from '../history.ts';
import { call, type CallOptions, type Endpoint } from './call.ts';
import { repeat } from './repeat.ts';

/** A writer's pause: at leisure, while a fault is about to fall, and while writes fail. */
export const WRITE_PAUSE_MS = { easy: 400, hurried: 10, failing: 150 } as const;
const READ_PAUSE_MS = 400;
const LEASE_PAUSE_MS = 750;
const REPLAY_EVERY = 5;
const LEASE_SERIES = /^probectl_cluster_singleton_lease_epoch\{.*\blease="([^"]+)".*\} (\d+)$/gm;

/** No agent is at that location, so thousands of these cost no probes. */
export const UNWATCHED = { target: 'http://127.0.0.1:1', interval: '1h', locations: ['nowhere'] };

/** Writers and readers in every region, and a watch on the leases. They record every reply. */
export class Clients {
  /** In order of ending. */
  readonly writes: Write[] = [];
  readonly reads: Read[] = [];
  readonly leases: LeaseRound[] = [];
  readonly #apis: readonly Endpoint[];
  readonly #signal: AbortSignal;
  readonly #stopping = new AbortController();
  readonly #loops: Promise<void>[];
  readonly #inFlight = new Set<Promise<unknown>>();
  #named = 0;
  #hurriedUntilMs = 0;

  constructor(apis: readonly Endpoint[], signal: AbortSignal) {
    this.#apis = apis;
    this.#signal = signal;
    const until = AbortSignal.any([signal, this.#stopping.signal]);
    this.#loops = [
      repeat(LEASE_PAUSE_MS, until, () => this.#watchLeases()),
      ...apis.flatMap((api) => [
        repeat(
          () => this.#pauseMs(api),
          until,
          () => this.#writePlain(api),
        ),
        repeat(
          () => this.#pauseMs(api),
          until,
          (turn) => this.#writeKeyed(api, turn),
        ),
        repeat(READ_PAUSE_MS, until, (turn) => this.#read(api, turn % 2 ? 'steady' : 'unwatched')),
        repeat(2 * READ_PAUSE_MS, until, () => this.#read(api, 'tokens')),
      ]),
    ];
  }

  /** Whether that region has acknowledged a write sent since then. */
  hasWritten(region: string, sinceMs: number): boolean {
    const last = this.writes.findLast((write) => write.region === region && succeeded(write));
    return last !== undefined && last.fromMs >= sinceMs;
  }

  /** Keeps writes in flight nearly all the time, for that long from now. */
  hurry(forMs: number): void {
    this.#hurriedUntilMs = Date.now() + forMs;
  }

  /** Resolves once every write and read sent so far has its reply, or has timed out. */
  async answered(): Promise<void> {
    await Promise.all(this.#inFlight);
  }

  /** Resolves once every request in flight has its reply. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#loops);
  }

  #pauseMs({ region }: Endpoint): number {
    const last = this.writes.findLast((write) => write.region === region);
    if (last && !succeeded(last)) return WRITE_PAUSE_MS.failing;
    return Date.now() < this.#hurriedUntilMs ? WRITE_PAUSE_MS.hurried : WRITE_PAUSE_MS.easy;
  }

  async #writePlain(api: Endpoint): Promise<void> {
    await this.#write(api, `write-${this.#named++}`, false);
  }

  /** Sends it again through the other region if it is in doubt, and now and then regardless. */
  async #writeKeyed(api: Endpoint, turn: number): Promise<void> {
    const name = `write-${this.#named++}`;
    const first = await this.#write(api, name, true);
    const other = this.#apis.find((one) => one !== api);
    if (other && (isInDoubt(first) || turn % REPLAY_EVERY === 0))
      await this.#write(other, name, true);
  }

  async #write(api: Endpoint, name: string, keyed: boolean): Promise<Write> {
    const { request } = await this.#call(api, '/v1/checks', {
      body: { name, ...UNWATCHED },
      key: keyed ? name : undefined,
    });
    const write = { ...request, name };
    this.writes.push(write);
    return write;
  }

  async #read(api: Endpoint, of: Read['of']): Promise<void> {
    const path = of === 'tokens' ? '/v1/tokens' : `/v1/checks/${of}`;
    const { request, text } = await this.#call(api, path);
    const { state } = succeeded(request) ? (JSON.parse(text) as { state?: string }) : {};
    this.reads.push({ ...request, of, state });
  }

  #call(
    api: Endpoint,
    path: string,
    options?: Omit<CallOptions, 'signal'>,
  ): ReturnType<typeof call> {
    const reply = call(api, path, { ...options, signal: this.#signal });
    this.#inFlight.add(reply);
    return reply.finally(() => this.#inFlight.delete(reply));
  }

  async #watchLeases(): Promise<void> {
    const atMs = Date.now();
    const claims = await Promise.all(
      this.#apis.map(async (api) => {
        const { text } = await call(api, '/metrics', { timeoutMs: 2_000, signal: this.#signal });
        return [...text.matchAll(LEASE_SERIES)].map(([, lease = '', epoch]) => ({
          lease,
          epoch: Number(epoch),
          holder: api.region,
        }));
      }),
    );
    this.leases.push({ atMs, claims: claims.flat() });
  }
}
