/* oxlint-disable jest/no-standalone-expect -- tests call these methods */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

/** A session on every node that overrides read-only and ignores the fence, as a careless script would. */
export class DirectWriters {
  readonly acknowledged = [];
  readonly #sessions = new Set<any>();
  readonly #stack;
  readonly #loops;
  #stopped = false;

  private constructor(stack) {
    this.#stack = stack;
    this.#loops = stack.nodes.map(async (node) => {
      while (!this.#stopped) await this.#writeUntilFailure(node).catch(() => sleep(200));
    });
  }

  static async start(stack, primary) {
    await stack.sql(primary, 'CREATE TABLE IF NOT EXISTS direct (id text PRIMARY KEY)');
    return new DirectWriters(stack);
  }

  async [Symbol.asyncDispose]() {
    this.#stopped = true;
    for (const session of this.#sessions) session.connection.stream.destroy();
    await Promise.all(this.#loops);
  }

  /** Stops, and expects `node` to have every row that any node acknowledged. */
  async expectIntact(node) {
    await this[Symbol.asyncDispose]();
    const lost = 'SELECT unnest($1::text[]) AS id EXCEPT SELECT id FROM direct';
    expect(await this.#stack.sql(node, lost, [this.acknowledged])).toEqual([]);
    expect(this.acknowledged.length).toBeGreaterThan(0);
  }

  async #writeUntilFailure(node) {
    await using session = await this.#stack.session(node);
    this.#sessions.add(session);
    await session.query('SET default_transaction_read_only = off');
    while (!this.#stopped) {
      const id = `${node} ${randomUUID()}`;
      try {
        await session.query('INSERT INTO direct VALUES ($1)', [id]);
        this.acknowledged.push(id);
        await sleep(5);
      } catch (error) {
        // On a standby it keeps its connection, to be the first in after a promotion.
        if (error.code !== '25006') throw error;
        await sleep(50);
      }
    }
  }
}
