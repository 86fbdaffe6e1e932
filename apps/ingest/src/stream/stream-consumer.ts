import type { Consumer, JsMsg } from '@nats-io/jetstream';
import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { pause } from '@probectl/contracts';
import { Bus, inMessageTrace, LOGGER, untilAborted, type Logger } from '@probectl/service';
import type { TelemetryStore } from '@probectl/telemetry';
import { IngestMetrics } from '../metrics.ts';
import { STORE } from '../store/store-upkeep.ts';
import { decodeMessage } from './decode-message.ts';
import { ResultsStream } from './results-stream.ts';

/** Bounds memory, and the size of one commit. */
const BATCHES_PER_FETCH = 32;
const FETCH_WAIT_MS = 1_000;
const INSPECT_INTERVAL_MS = 1_000;
const RETRY_MS = 500;
const STORE_FAILED_DELAY_MS = 2_000;
const NEWER_FORMAT_DELAY_MS = 30_000;

/** Moves batches from the stream to the store, acknowledging each only once the store has it. */
@Injectable()
export class StreamConsumer implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #stop = new AbortController();
  #running: Promise<void> | undefined;
  #lastFailure: string | undefined;

  constructor(
    private readonly stream: ResultsStream,
    private readonly bus: Bus,
    private readonly metrics: IngestMetrics,
    @Inject(STORE) private readonly store: TelemetryStore,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.#running = this.#run();
  }

  async onModuleDestroy(): Promise<void> {
    this.#stop.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      try {
        await this.#consume(await untilAborted(this.stream.consumer(), signal));
      } catch (err) {
        this.metrics.forgetBacklog();
        // The bus reports its own outages.
        if (!signal.aborted && this.bus.connected && String(err) !== this.#lastFailure) {
          this.logger.warn({ err }, 'Cannot move results from the stream to the store; retrying');
          this.#lastFailure = String(err);
        }
        await pause(RETRY_MS, signal);
      }
    }
  }

  async #consume(consumer: Consumer): Promise<void> {
    const { signal } = this.#stop;
    let inspectAtMs = 0;
    while (!signal.aborted) {
      if (performance.now() >= inspectAtMs) {
        // A fetch from a consumer that has been wiped may look merely idle; this throws.
        const [state] = await untilAborted(
          Promise.all([this.stream.state(), consumer.info()]),
          signal,
        );
        this.metrics.backlogBatches.set(state.messages);
        this.metrics.backlogBytes.set(state.bytes);
        inspectAtMs = performance.now() + INSPECT_INTERVAL_MS;
      }
      await this.#fetch(consumer);
      this.#lastFailure = undefined;
    }
  }

  async #fetch(consumer: Consumer): Promise<void> {
    const messages = await consumer.fetch({
      max_messages: BATCHES_PER_FETCH,
      expires: FETCH_WAIT_MS,
    });
    // A fetch is left to run out, so that nothing already sent to us waits for redelivery; one
    // that NATS never ends is cut off.
    const overdue = setTimeout(() => messages.stop(), 3 * FETCH_WAIT_MS);
    const failures: unknown[] = [];
    const handling: Promise<unknown>[] = [];
    try {
      for await (const message of messages) {
        const handled = inMessageTrace(message, () => this.#handle(message));
        handling.push(handled.catch((error: unknown) => failures.push(error)));
      }
    } finally {
      clearTimeout(overdue);
      await Promise.all(handling);
    }
    if (failures.length > 0) throw failures[0];
  }

  async #handle(message: JsMsg): Promise<void> {
    const decoded = decodeMessage(message.string());
    const place = { sequence: message.seq, subject: message.subject };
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
          await this.store.append(decoded.batch);
        } catch (error) {
          this.metrics.postponed.inc({ reason: 'store_failed' });
          message.nak(STORE_FAILED_DELAY_MS);
          throw error;
        }
        this.metrics.stored.inc(decoded.batch.results.length);
        this.metrics.discarded.inc({ what: 'result' }, decoded.unreadable);
        return message.ack();
    }
  }
}
