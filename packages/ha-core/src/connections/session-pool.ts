import { within } from '../waiting/deadline.ts';
import type { Endpoint } from './host-list.ts';
import { Session } from './session.ts';

const IDLE_MS = 30_000;
const CONNECT_TIMEOUT_MS = 5_000;
const ROLLBACK_TIMEOUT_MS = 2_000;

export class PoolOverflowError extends Error {
  override readonly name = 'PoolOverflowError';
}

/**
 * Sessions to one endpoint. It is not `pg.Pool`, whose queue has no bound, whose waiters cannot
 * leave, and which cannot evict its sessions and carry on.
 */
export class SessionPool {
  readonly #endpoint: Endpoint;
  readonly #maxWaiters: number;
  readonly #waiters = new Set<() => void>();
  /** The most recently used is last. */
  #idle: { session: Session; since: number }[] = [];
  /** Sessions opened since the last `recycle`. No other goes back into the pool. */
  #current = new WeakSet<Session>();
  #freeSlots: number;
  #readOnly = false;
  #closed = false;

  constructor(endpoint: Endpoint, size: number, maxWaiters: number) {
    this.#endpoint = endpoint;
    this.#freeSlots = size;
    this.#maxWaiters = maxWaiters;
  }

  /** Every session taken must be given to `release`. */
  async acquire(signal: AbortSignal): Promise<Session> {
    signal.throwIfAborted();
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await this.#awaitSlot(signal);
    try {
      for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
        if (idle.session.usable) return idle.session;
      }
      const current = this.#current;
      const session = await within(CONNECT_TIMEOUT_MS, signal, (connecting) =>
        Session.open(this.#endpoint, connecting, this.#readOnly),
      );
      current.add(session);
      return session;
    } catch (error) {
      this.#freeSlot();
      throw error;
    }
  }

  /** Takes a session back, rolling back whatever is open without making the caller wait. */
  release(session: Session): void {
    if (session.usable && session.inTransaction) {
      void within(ROLLBACK_TIMEOUT_MS, undefined, () => session.query('ROLLBACK'))
        .catch((error: unknown) => session.destroy(error))
        .then(() => this.#putBack(session));
    } else {
      this.#putBack(session);
    }
  }

  /** Ends the idle sessions now, and the others as they come back. */
  recycle(readOnly = this.#readOnly): void {
    this.#readOnly = readOnly;
    this.#current = new WeakSet();
    for (const { session } of this.#idle.splice(0)) session.close();
  }

  /** Ends sessions that have long been idle, all but the `keep` most recently used. */
  trim(keep: number): void {
    this.#idle = this.#idle.filter(({ session }) => session.usable);
    const cutoff = performance.now() - IDLE_MS;
    while (this.#idle.length > keep && (this.#idle[0]?.since ?? Infinity) < cutoff) {
      this.#idle.shift()?.session.close();
    }
  }

  /** Opens a session ahead of need, if there is room and none is idle. */
  async warm(signal: AbortSignal): Promise<void> {
    if (this.#idle.length === 0 && this.#freeSlots > 0) this.release(await this.acquire(signal));
  }

  close(): void {
    this.#closed = true;
    this.recycle();
  }

  #putBack(session: Session): void {
    if (session.usable && !this.#closed && this.#current.has(session)) {
      this.#idle.push({ session, since: performance.now() });
    } else {
      session.close();
    }
    this.#freeSlot();
  }

  /** The slot passes straight to the longest waiter, so that no newcomer can overtake it. */
  #freeSlot(): void {
    const [next] = this.#waiters;
    if (next) next();
    else this.#freeSlots++;
  }

  #awaitSlot(signal: AbortSignal): Promise<void> {
    if (this.#waiters.size >= this.#maxWaiters) {
      throw new PoolOverflowError(`${this.#maxWaiters} calls are already waiting for a connection`);
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiters.delete(admit);
        reject(signal.reason);
      };
      const admit = (): void => {
        this.#waiters.delete(admit);
        signal.removeEventListener('abort', leave);
        resolve();
      };
      this.#waiters.add(admit);
      signal.addEventListener('abort', leave, { once: true });
    });
  }
}
