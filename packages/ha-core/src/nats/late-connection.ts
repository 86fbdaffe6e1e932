import type { NatsConnection } from '@nats-io/transport-node';
import { Condition } from '../waiting/condition.ts';

/**
 * A connection that may be pending for days. Each wait on the promise itself would be kept in memory
 * until it settled, and its rejection would end the process if nobody had waited yet.
 */
export class LateConnection {
  readonly #settled = new Condition();
  #outcome: PromiseSettledResult<NatsConnection> | undefined;

  constructor(connection: Promise<NatsConnection> | NatsConnection) {
    void Promise.allSettled([Promise.resolve(connection)]).then(([outcome]) => {
      this.#outcome = outcome;
      this.#settled.notify();
    });
  }

  async get(timeoutMs: number, signal?: AbortSignal): Promise<NatsConnection> {
    await this.#settled.until(() => this.#outcome !== undefined, timeoutMs, signal);
    if (!this.#outcome) throw new Error('NATS is not connected yet');
    if (this.#outcome.status === 'rejected') throw this.#outcome.reason;
    return this.#outcome.value;
  }
}
