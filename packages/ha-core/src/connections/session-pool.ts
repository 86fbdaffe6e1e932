import { Deadline, within } from '../waiting/deadline.ts';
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
  readonly #prepare: ((session: Session) => Promise<void>) | undefined;
  readonly #size: number;
  readonly #maxWaiters: number;
  readonly #waiters = new Set<() => void>();
  /** The most recently used is last. */
  #idle: { session: Session; since: number }[] = [];
  /** Sessions opened since the last `recycle`. No other goes back into the pool. */
  #current = new WeakSet<Session>();
  /** Sessions that were opened ahead of need, until a call takes them. */
  readonly #spare = new WeakSet<Session>();
  #openingSpares = 0;
  #retired: Session[] = [];
  #freeSlots: number;
  #readOnly = false;
  #closed = false;

  constructor(
    endpoint: Endpoint,
    size: number,
    maxWaiters: number,
    prepare?: (session: Session) => Promise<void>,
  ) {
    this.#prepare = prepare;
    this.#endpoint = endpoint;
    this.#size = size;
    this.#freeSlots = size;
    this.#maxWaiters = maxWaiters;
  }

  /** Idle, in use or being opened. */
  get sessions(): number {
    return this.#idle.length + this.#size - this.#freeSlots;
  }

  /** Those of `sessions` that calls have needed. */
  get needed(): number {
    const spares = this.#idle.filter(({ session }) => this.#spare.has(session));
    return this.sessions - spares.length - this.#openingSpares;
  }

  /** Every session taken must be given to `release`. */
  async acquire(signal: AbortSignal): Promise<Session> {
    signal.throwIfAborted();
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await this.#awaitSlot(signal);
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      this.#spare.delete(idle.session);
      if (idle.session.usable) return idle.session;
    }
    return this.#open(signal);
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
  recycle(): void {
    this.reopenAs(this.#readOnly);
    for (const session of this.#retired.splice(0)) session.close();
  }

  /**
   * No present session is handed out again. The idle ones are ended by the next `trim`: this comes just
   * as held writes leave for a new primary, and a backend's exit costs more CPU than a write.
   */
  reopenAs(readOnly: boolean): void {
    this.#readOnly = readOnly;
    this.#current = new WeakSet();
    this.#retired.push(...this.#idle.splice(0).map(({ session }) => session));
  }

  /** Ends sessions that have long been idle, all but the `keep` most recently used. */
  trim(keep: number): void {
    for (const session of this.#retired.splice(0)) session.close();
    this.#idle = this.#idle.filter(({ session }) => session.usable);
    const cutoff = performance.now() - IDLE_MS;
    while (this.#idle.length > keep && (this.#idle[0]?.since ?? Infinity) < cutoff) {
      this.#idle.shift()?.session.close();
    }
  }

  /** Opens sessions ahead of need, one at a time, until there are `count`. */
  async warm(count: number, signal: AbortSignal): Promise<void> {
    while (this.sessions < Math.min(count, this.#size) && this.#freeSlots > 0 && !this.#closed) {
      this.#freeSlots--;
      this.#openingSpares++;
      const session = await this.#open(signal).finally(() => this.#openingSpares--);
      this.#spare.add(session);
      const kept = session.usable && this.#current.has(session);
      this.release(session);
      if (!kept) return;
    }
  }

  /** Takes an idle session that `wanted` accepts, if there is one. It too must be given to `release`. */
  takeIdle(wanted: (session: Session) => boolean): Session | undefined {
    const index = this.#idle.findLastIndex(({ session }) => session.usable && wanted(session));
    if (index < 0 || this.#freeSlots === 0) return undefined;
    this.#freeSlots--;
    return this.#idle.splice(index, 1)[0]?.session;
  }

  close(): void {
    this.#closed = true;
    this.recycle();
  }

  /** Fills a slot that has been taken, or frees it. */
  async #open(signal: AbortSignal): Promise<Session> {
    const current = this.#current;
    const deadline = new Deadline(CONNECT_TIMEOUT_MS, signal);
    let session: Session | undefined;
    try {
      const opened = (session = await Session.open(
        this.#endpoint,
        deadline.signal,
        this.#readOnly,
      ));
      await opened.during(deadline.signal, async () => this.#prepare?.(opened));
      current.add(opened);
      return opened;
    } catch (error) {
      session?.destroy(error);
      this.#freeSlot();
      throw error;
    } finally {
      deadline.end();
    }
  }

  #putBack(session: Session): void {
    const room = this.#idle.length < this.#size && !this.#closed;
    if (session.usable && room && this.#current.has(session)) {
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
