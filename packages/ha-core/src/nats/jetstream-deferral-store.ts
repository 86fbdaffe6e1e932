import { hash } from 'node:crypto';
import {
  AckPolicy,
  DiscardPolicy,
  jetstream,
  JetStreamApiError,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
  type Consumer,
  type JetStreamClient,
  type JetStreamManager,
  type JsMsg,
} from '@nats-io/jetstream';
import { nanos, type NatsConnection } from '@nats-io/transport-node';
import { z } from 'zod';
import type { Claim, DeferralStore, StoredEntry } from '../deferral/deferral-store.ts';
import { hasRoom } from '../deferral/fair-share.ts';
import { fetchOnce } from './fetch-once.ts';
import { LateConnection } from './late-connection.ts';
import { decode } from './stored-message.ts';

const TIMEOUT_MS = 2_000;
/** Entries claimed by a process that died are offered again after this long. */
const CLAIM_MS = 15_000;
const CONSUMER = 'flush';
const STREAM_STORE_FAILED = 10_077;

/** This is a stored format. */
const messageSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  event: z.unknown(),
  deferredAt: z.iso.datetime(),
  deferredReason: z.string(),
});

interface Options {
  readonly region: string;
  readonly shard: string;
  readonly name: string;
  /** Begins the subject, and may have several tokens. */
  readonly prefix?: string;
  /** Default: 10,000. Fixed when the stream is first made. */
  readonly capacity?: number;
}

interface Opened {
  readonly client: JetStreamClient;
  readonly manager: JetStreamManager;
  readonly consumer: Consumer;
}

/** A work queue in the region's own JetStream. Its subject names the region, so it stays there. */
export class JetStreamDeferralStore implements DeferralStore {
  readonly #connection: LateConnection;
  readonly #stream: string;
  readonly #subject: string;
  readonly #capacity: number;
  #opened: Promise<Opened> | undefined;

  constructor(connection: Promise<NatsConnection> | NatsConnection, options: Options) {
    const { region, shard, name, prefix = 'probectl', capacity = 10_000 } = options;
    this.#connection = new LateConnection(connection);
    this.#stream = `${prefix.replaceAll('.', '_')}_deferred_${name}_${shard}`;
    this.#subject = `${prefix}.deferred.${region}.${shard}.${name}`;
    this.#capacity = capacity;
  }

  push({ source, ...entry }: StoredEntry): Promise<'stored' | 'full'> {
    return this.#use(async ({ client, manager }) => {
      const subject = source === undefined ? this.#subject : this.#subjectOf(source);
      if (source !== undefined) {
        // The server counts, so that the share holds across replicas and their restarts.
        const { state, config } = await manager.streams.info(this.#stream, {
          subjects_filter: subject,
        });
        const waiting = { own: state.subjects?.[subject] ?? 0, total: state.messages };
        if (config.max_msgs > 0 && !hasRoom(waiting, config.max_msgs)) return 'full';
      }
      try {
        const text = JSON.stringify({ format: 1, ...entry });
        const { seq } = await client.publish(subject, text, { msgID: entry.id });
        // A replicated stream may have kept only the id, and older servers then acknowledge a retry so.
        if (seq === 0) throw new Error('NATS knows the entry, but has not stored it');
        return 'stored';
      } catch (error) {
        if (!(error instanceof JetStreamApiError) || error.code !== STREAM_STORE_FAILED)
          throw error;
        // The same code is given for a failing disk, which is no reason to drop an event.
        const { state, config } = await manager.streams.info(this.#stream);
        if (config.max_msgs < 0 || state.messages < config.max_msgs) throw error;
        return 'full';
      }
    });
  }

  claim(maxEntries: number): Promise<Claim[]> {
    return this.#use(async ({ consumer }) => {
      const info = await consumer.info();
      const waiting = Math.min(maxEntries, info.num_pending + info.num_ack_pending);
      if (waiting === 0) return [];
      const claims: Claim[] = [];
      await fetchOnce(consumer, waiting, (message) => claims.push(...toClaim(message)));
      return claims;
    });
  }

  /** A hash makes one token of any text, and keeps that text out of the server's monitoring. */
  #subjectOf(source: string): string {
    return `${this.#subject}.${hash('sha256', source).slice(0, 16)}`;
  }

  async #use<T>(task: (opened: Opened) => Promise<T>): Promise<T> {
    try {
      return await task(await (this.#opened ??= this.#open()));
    } catch (error) {
      // The server may have come back without its store.
      this.#opened = undefined;
      throw error;
    }
  }

  async #open(): Promise<Opened> {
    const connection = await this.#connection.get(TIMEOUT_MS);
    const manager = await jetstreamManager(connection, { timeout: TIMEOUT_MS, checkAPI: false });
    const subjects = [this.#subject, `${this.#subject}.*`];
    // An operator may have given the stream more replicas or room, which is left alone.
    const { config } = await manager.streams.info(this.#stream).catch(() =>
      manager.streams.add({
        name: this.#stream,
        subjects,
        storage: StorageType.File,
        retention: RetentionPolicy.Workqueue,
        discard: DiscardPolicy.New,
        max_msgs: this.#capacity,
      }),
    );
    const wanted = [...new Set([...config.subjects, ...subjects])];
    if (wanted.length > config.subjects.length)
      await manager.streams.update(this.#stream, { subjects: wanted });
    const client = jetstream(connection, { timeout: TIMEOUT_MS });
    const consumer = await client.consumers.get(this.#stream, CONSUMER).catch(async () => {
      await manager.consumers.add(this.#stream, {
        durable_name: CONSUMER,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(CLAIM_MS),
        max_ack_pending: this.#capacity,
      });
      return client.consumers.get(this.#stream, CONSUMER);
    });
    return { client, manager, consumer };
  }
}

/** A later release's message is left for it. A damaged one would take up its place for ever. */
function toClaim(message: JsMsg): Claim[] {
  const decoded = decode(messageSchema, message.data);
  if (decoded.kind === 'damaged') message.ack();
  if (decoded.kind !== 'read') return [];
  const { format: _format, ...entry } = decoded.value;
  return [{ entry, remove: () => message.ack() }];
}
