import type { Consumer, JsMsg } from '@nats-io/jetstream';
import { pause } from '@probectl/contracts';
import { fetchOnce } from '@probectl/ha-core/nats';
import { type Bus, inMessageTrace, untilAborted, type Logger } from '@probectl/service';
import { decodeMessage } from '@probectl/telemetry';
import type { IngestMetrics } from '../metrics.ts';
import type { StoreWriter } from '../store/store-writer.ts';
import { ACK_WAIT_MS, type ResultsStream } from './results-stream.ts';
import { StrandedWatch } from './stranded.ts';

/** Bounds how far one fetch can overshoot the room that there was. */
const BATCHES_PER_FETCH = 32;
const INSPECT_INTERVAL_MS = 1_000;
const RETRY_MS = 500;
const STORE_FAILED_DELAY_MS = 2_000;
const NEWER_FORMAT_DELAY_MS = 30_000;
/** On stopping, for the store to take what is held. The rest goes back to the stream. */
const FINISH_TIMEOUT_MS = 4_000;

/** Moves batches from the stream to the store, acknowledging each only once the store has it. */
export class StreamConsumer {
  readonly #stop = new AbortController();
  /** Delivered to us and not yet answered for. */
  readonly #held = new Map<JsMsg, Promise<void>>();
  readonly #stranded = new StrandedWatch();
  #running: Promise<void> | undefined;
  #keepAlive: NodeJS.Timeout | undefined;
  #lastFailure: string | undefined;

  constructor(
    private readonly stream: ResultsStream,
    private readonly writer: StoreWriter,
    private readonly bus: Bus,
    private readonly metrics: IngestMetrics,
    private readonly logger: Logger,
  ) {}

  start(): void {
    this.#running = this.#run();
    // Otherwise a slow store would get each batch again from every replica, and be slower still.
    this.#keepAlive = setInterval(() => this.#tellHeld((one) => one.working()), ACK_WAIT_MS / 4);
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#running;
    this.writer.finish();
    const deadline = AbortSignal.timeout(FINISH_TIMEOUT_MS);
    await untilAborted(Promise.all(this.#held.values()), deadline).catch(() => {});
    clearInterval(this.#keepAlive);
    this.#tellHeld((one) => one.nak());
  }

  #tellHeld(tell: (message: JsMsg) => void): void {
    if (this.bus.connected) for (const message of this.#held.keys()) tell(message);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      try {
        await this.#consume(await untilAborted(this.stream.consumer(), signal));
      } catch (error) {
        this.#report(error);
        await pause(RETRY_MS, signal);
      }
    }
  }

  async #consume(consumer: Consumer): Promise<void> {
    const { signal } = this.#stop;
    let inspectAtMs = 0;
    while (!signal.aborted) {
      await this.writer.room(signal);
      if (performance.now() >= inspectAtMs) {
        // A fetch from a consumer that has been wiped may look merely idle; this throws.
        const place = await untilAborted(consumer.info(), signal);
        const { state } = await untilAborted(this.stream.info(), signal);
        if (this.#stranded.needsNewConsumer(place, state, performance.now())) {
          const fields = { sequence: state.first_seq };
          this.logger.warn(fields, 'The consumer has lost its place in the stream; starting over');
          return untilAborted(this.stream.deleteConsumer(), signal);
        }
        inspectAtMs = performance.now() + INSPECT_INTERVAL_MS;
      }
      await fetchOnce(consumer, BATCHES_PER_FETCH, (message) => this.#hold(message));
    }
  }

  #hold(message: JsMsg): void {
    const handled = inMessageTrace(message, () => this.#handle(message))
      .catch((error: unknown) => this.#report(error))
      .finally(() => this.#held.delete(message));
    this.#held.set(message, handled);
  }

  async #handle(message: JsMsg): Promise<void> {
    const decoded = decodeMessage(message.data);
    const place = { sequence: message.seq, subject: message.subject };
    const { connections } = this.bus;
    switch (decoded.kind) {
      case 'poison':
        this.logger.error(place, 'Dropped a message that is not a batch of results');
        this.metrics.discarded.inc({ what: 'message' });
        return message.term();
      case 'newer_format':
        if (!message.redelivered) this.logger.warn(place, 'Left a batch for a newer ingest');
        this.metrics.postponed.inc({ reason: 'newer_format' });
        return message.nak(NEWER_FORMAT_DELAY_MS);
      case 'batch':
        try {
          await this.writer.append(decoded.batch, message.data.length);
        } catch (error) {
          this.metrics.postponed.inc({ reason: 'store_failed' });
          message.nak(STORE_FAILED_DELAY_MS);
          throw error;
        }
        this.#lastFailure = undefined;
        this.metrics.stored.inc(decoded.batch.results.length);
        this.metrics.discarded.inc({ what: 'result' }, decoded.unreadable);
        // It names only a sequence, which in a stream wiped meanwhile belongs to another batch.
        if (this.bus.connections === connections) message.ack();
    }
  }

  #report(err: unknown): void {
    // The bus reports its own outages.
    if (this.#stop.signal.aborted || !this.bus.connected || String(err) === this.#lastFailure)
      return;
    this.logger.warn({ err }, 'Cannot move results from the stream to the store; retrying');
    this.#lastFailure = String(err);
  }
}
