import {
  batchReceiptSchema,
  LIMITS,
  pause,
  RESULTS_PATH,
  type BatchReceipt,
} from '@probectl/contracts';
import type { Logger } from 'pino';
import type { Parcel, Spool } from '../spool/spool.ts';
import { failureOf, type Failure, type IngestClient, type Reply } from './ingest-client.ts';
import type { Route } from './route.ts';

const GATHER_MS = 500;
const MAX_RESULT_BYTES = LIMITS.batchBytes - '{"results":[]}'.length;

/** Moves results from the spool to ingest. Only a proper receipt takes one out of the spool. */
export class Sender {
  readonly #spool: Spool;
  readonly #client: IngestClient;
  readonly #route: Route;
  readonly #logger: Logger;
  readonly #finishing = new AbortController();
  readonly #stop = new AbortController();
  /** Halved by a 413 or a timeout, as a proxy or a slow link requires, and regained bit by bit. */
  #batchBytes = MAX_RESULT_BYTES;
  #largestAcceptedBytes = 0;

  constructor(spool: Spool, client: IngestClient, route: Route, logger: Logger) {
    this.#spool = spool;
    this.#client = client;
    this.#route = route;
    this.#logger = logger;
  }

  async run(): Promise<void> {
    const finishing = this.#finishing.signal;
    while (!this.#stop.signal.aborted) {
      const waitMs = this.#route.waitMs();
      const limits = { results: LIMITS.resultsPerBatch, bytes: this.#batchBytes };
      const parcel = waitMs === 0 ? this.#spool.take(limits) : undefined;
      if (!parcel) {
        if (finishing.aborted) return;
        await pause(waitMs || GATHER_MS, finishing);
      } else if ((await this.#send(parcel)) && !parcel.full) {
        await pause(GATHER_MS, finishing);
      }
    }
  }

  /** Makes `run` return once all is sent, or no ingest will take more, or `withinMs` has passed. */
  finish(withinMs: number): void {
    this.#finishing.abort();
    setTimeout(() => this.#stop.abort(), withinMs).unref();
  }

  /** Whether the parcel has left the spool. */
  async #send(parcel: Parcel): Promise<boolean> {
    const body = `{"results":[${parcel.results.join()}]}`;
    const bytes = Buffer.byteLength(body);
    let settled = false;
    const settle = (): undefined => {
      settled = true;
      parcel.delivered();
    };

    const judge = (reply: Reply): Failure | undefined => {
      const receipt = reply.status === 202 && batchReceiptSchema.safeParse(reply.json).data;
      if (receipt) {
        this.#largestAcceptedBytes = Math.max(this.#largestAcceptedBytes, bytes);
        if (parcel.full) this.#batchBytes = Math.min(this.#batchBytes * 1.1, MAX_RESULT_BYTES);
        this.#logRejected(receipt);
        return settle();
      }
      if (reply.status !== 413) return failureOf(reply);
      if (parcel.results.length > 1) {
        this.#batchBytes = bytes / 2;
        return undefined;
      }
      // Unless only smaller ones have got through, the size of this result is not the trouble.
      if (this.#largestAcceptedBytes === 0 || this.#largestAcceptedBytes >= bytes) {
        return failureOf(reply);
      }
      this.#logger.warn({ bytes }, 'Dropped a result that is too large for a proxy before ingest');
      return settle();
    };

    await this.#route.attempt(
      this.#stop.signal,
      async ({ url, deadlineMs, signal }) => {
        const reply = await this.#client.call(url + RESULTS_PATH, { body, deadlineMs, signal });
        if (reply.kind !== 'reply' && reply.timedOut && bytes > 64 * 1024)
          this.#batchBytes = bytes / 2;
        return reply;
      },
      judge,
    );
    return settled;
  }

  #logRejected({ rejected }: BatchReceipt): void {
    for (const [code, same] of Map.groupBy(rejected, (each) => each.code)) {
      this.#logger.warn(
        { code, results: same.length, reason: same[0]?.message },
        'Ingest rejected results, and they are dropped',
      );
    }
  }
}
