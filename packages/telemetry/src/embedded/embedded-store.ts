import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { QueryReply, QueryRequest } from '@probectl/contracts';
import type { ResultBatch, TelemetryStore } from '../store/telemetry-store.ts';
import { openThread, type Thread } from './thread.ts';

export const STORE_FILE = 'telemetry.sqlite';

/** A SQLite file, which any number of processes on one host may share. */
export class EmbeddedStore implements TelemetryStore {
  readonly #writer: Thread;
  /** Apart from the writer, so that no query waits for a lock or the disk's sync. */
  readonly #reader: Thread;
  #lastCommit: Promise<unknown> = Promise.resolve();
  #nextCommit: { batches: ResultBatch[]; done: Promise<void> } | undefined;

  static async open(folder: string): Promise<EmbeddedStore> {
    const path = join(folder, STORE_FILE);
    let writer: Thread | undefined;
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      writer = await openThread(path);
      return new EmbeddedStore(writer, await openThread(path));
    } catch (cause) {
      await writer?.close();
      const message = `Cannot open the telemetry store ${path}: ${(cause as Error).message}`;
      throw Object.assign(new Error(message, { cause }), { code: 'store_unusable' });
    }
  }

  private constructor(writer: Thread, reader: Thread) {
    this.#writer = writer;
    this.#reader = reader;
  }

  /** Batches that arrive during one commit share the next, and so its sync. */
  append(batch: ResultBatch): Promise<void> {
    if (!this.#nextCommit) {
      const batches: ResultBatch[] = [];
      const done = this.#lastCommit.then(() => {
        this.#nextCommit = undefined;
        return this.#writer.calls.append(batches);
      });
      this.#nextCommit = { batches, done };
      this.#lastCommit = done.catch(() => undefined);
    }
    this.#nextCommit.batches.push(batch);
    return this.#nextCommit.done;
  }

  latest(tenantId: string, request: QueryRequest<'latest'>): Promise<QueryReply<'latest'>> {
    return this.#reader.calls.latest(tenantId, request);
  }

  history(tenantId: string, request: QueryRequest<'history'>): Promise<QueryReply<'history'>> {
    return this.#reader.calls.history(tenantId, request);
  }

  agents(tenantId: string, request: QueryRequest<'agents'>): Promise<QueryReply<'agents'>> {
    return this.#reader.calls.agents(tenantId, request);
  }

  prune(beforeMs: number): Promise<{ more: boolean }> {
    return this.#writer.calls.prune(beforeMs);
  }

  async close(): Promise<void> {
    await this.#lastCommit;
    await this.#reader.close();
    await this.#writer.close();
  }
}
