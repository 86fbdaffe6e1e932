import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  RetentionPolicy,
  StorageType,
  type Consumer,
  type StreamState,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { resultsSubject, type ResultsMessage } from '@probectl/contracts';
import { Bus, ProblemError, ServiceConfig } from '@probectl/service';
import { Settings } from '../settings.ts';
import { coalesce } from '../coalesce.ts';

export const STREAM = 'PROBECTL_RESULTS';
export const CONSUMER = 'store';

const PUBLISH_TIMEOUT_MS = 5_000;
/** What one process holds in memory while NATS is slow. */
const MAX_PUBLISHING_BYTES = 64 * 1024 * 1024;
/** How long the batches of an ingest that died wait for another. */
const ACK_WAIT_MS = 10_000;
/** Postponed messages count against this, and must not crowd out those that can be stored. */
const MAX_UNACKNOWLEDGED = 100_000;
/** The server's code when a stream will not store a message: at its limit, or its disk's. */
const STORE_REFUSED = 10_077;

/** The region's queue of acknowledged batches. A message leaves it only once it has been stored. */
@Injectable()
export class ResultsStream {
  /** Creates the stream if it is missing, or raises its limits to the settings. */
  readonly #ensure = coalesce(() => this.#ensureNow());
  #publishingBytes = 0;

  constructor(
    private readonly bus: Bus,
    private readonly config: ServiceConfig,
    private readonly settings: Settings,
  ) {}

  /** Resolves once JetStream has the batch. @throws ProblemError, 503: the agent keeps it. */
  async publish(message: ResultsMessage): Promise<void> {
    const subject = resultsSubject(this.config.region, message.tenant_id);
    const data = Buffer.from(JSON.stringify(message));
    const send = (): Promise<unknown> =>
      this.bus.publish(subject, data, { timeoutMs: PUBLISH_TIMEOUT_MS });
    this.#publishingBytes += data.length;
    try {
      if (this.#publishingBytes > MAX_PUBLISHING_BYTES) throw new Error('NATS is not keeping up');
      await send().catch(async (error: Error) => {
        // The client's name for "no stream listens on this subject".
        if (error.name !== 'JetStreamNotEnabled') throw error;
        await this.#ensure();
        await send();
      });
    } catch (error) {
      throw pushBack(error);
    } finally {
      this.#publishingBytes -= data.length;
    }
  }

  /** The consumer that all of the region's ingests share, created if need be. */
  async consumer(): Promise<Consumer> {
    await this.#ensure();
    const jetstream = this.bus.jetstream();
    const { consumers } = await jetstream.jetstreamManager(false);
    await consumers.info(STREAM, CONSUMER).catch((error: unknown) => {
      if (!hasCode(error, JetStreamApiCodes.ConsumerNotFound)) throw error;
      return consumers.add(STREAM, {
        durable_name: CONSUMER,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(ACK_WAIT_MS),
        max_ack_pending: MAX_UNACKNOWLEDGED,
        max_deliver: -1,
      });
    });
    return jetstream.consumers.get(STREAM, CONSUMER);
  }

  async state(): Promise<StreamState> {
    const { streams } = await this.bus.jetstream().jetstreamManager(false);
    return (await streams.info(STREAM)).state;
  }

  async #ensureNow(): Promise<void> {
    const { streams } = await this.bus.jetstream().jetstreamManager(false);
    const { streamMaxBytes: max_bytes, streamReplicas: num_replicas } = this.settings;
    const { config } = await streams.info(STREAM).catch((error: unknown) => {
      if (!hasCode(error, JetStreamApiCodes.StreamNotFound)) throw error;
      return streams.add({
        name: STREAM,
        subjects: [resultsSubject(this.config.region, '*')],
        storage: StorageType.File,
        retention: RetentionPolicy.Workqueue,
        discard: DiscardPolicy.New,
        max_bytes,
        num_replicas,
      });
    });
    // Limits are only ever raised: NATS meets a lower one by deleting messages, stored or not.
    const limitBytes = config.max_bytes < 0 ? Infinity : config.max_bytes;
    if (max_bytes > limitBytes || num_replicas > config.num_replicas) {
      await streams.update(STREAM, {
        max_bytes: max_bytes > limitBytes ? max_bytes : config.max_bytes,
        num_replicas: Math.max(num_replicas, config.num_replicas),
      });
    }
  }
}

function hasCode(error: unknown, code: number): boolean {
  return error instanceof JetStreamApiError && error.code === code;
}

function pushBack(cause: unknown): ProblemError {
  const [code, why, retryAfterSeconds] = hasCode(cause, STORE_REFUSED)
    ? ['stream_full', 'is full', 5]
    : ['stream_unavailable', 'did not answer', 1];
  const detail = `This region's stream ${why}. Send the batch again, here or to another region.`;
  return new ProblemError(503, code, detail, { retryAfterSeconds, cause });
}
