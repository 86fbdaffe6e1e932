import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Session } from '../connections/session.ts';
import { readNodeState, type NodeState } from '../fence/node-state.ts';
import { commitsCrossRegions } from '../fence/synchronous-set.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import type { ShardWatcher } from '../probing/shard-watcher.ts';
import { TimeoutError, within } from '../waiting/deadline.ts';

const READ_TERM = 'SELECT term FROM public.cluster_state';
const READ_TIMEOUT_MS = 2_000;
/** A long transaction must not commit on what the replica said at its start. */
const MAX_AGE_MS = 10;
/** How long a write waits for the replica, and how long once probes have found that dead. */
const PATIENCE_MS = 500;
const PATIENCE_WHEN_DEAD_MS = 25;

interface Link {
  readonly session: Session;
  /** The server that the probes had last found at the endpoint when this was opened. */
  readonly server: string | undefined;
  direct: boolean;
}

/**
 * Asks the local replica for its term before each commit. A cut-off ex-primary believes its own
 * epoch, and the replica may be the only one within reach that knows better.
 */
export class ReplicaWitness {
  readonly #replica: DatabaseNode;
  readonly #watcher: ShardWatcher;
  readonly #drPrefixes: readonly string[];
  #link: Link | undefined;
  #closed = false;
  #latest: { askedAt: number; running?: Promise<void> } = { askedAt: -Infinity };
  #next: Promise<void> | undefined;
  #fullSet = { termId: '', standbys: 0 };
  #judged: { state: NodeState; needed: boolean } | undefined;

  constructor(replica: DatabaseNode, watcher: ShardWatcher, drPrefixes: readonly string[]) {
    this.#replica = replica;
    this.#watcher = watcher;
    this.#drPrefixes = drPrefixes;
  }

  /**
   * Not when another region must confirm the commit, since a cut-off primary then confirms nothing;
   * unless a standby has gone missing, which is what one promoted by hand looks like.
   */
  isNeededFor(node: DatabaseNode, writer: NodeState): boolean {
    if (node === this.#replica) return false;
    if (this.#judged?.state === writer) return this.#judged.needed;
    if (this.#fullSet.termId !== writer.term.id || this.#fullSet.standbys < writer.standbys) {
      this.#fullSet = { termId: writer.term.id, standbys: writer.standbys };
    }
    const needed =
      !commitsCrossRegions(writer, this.#drPrefixes) || writer.standbys < this.#fullSet.standbys;
    this.#judged = { state: writer, needed };
    return needed;
  }

  /**
   * Resolves once the view has what the replica knew at some moment after `begunAt`, and lately; or
   * soon, whatever the replica does. Concurrent writes share a read that began after they did.
   */
  consult(begunAt: number): Promise<void> | undefined {
    const since = Math.max(begunAt, performance.now() - MAX_AGE_MS);
    if (this.#latest.askedAt >= since && !this.#latest.running) return undefined;
    const read = this.#latest.askedAt >= since ? this.#latest.running : this.#nextRead();
    const dead = this.#replica.observation.kind === 'unreachable';
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, dead ? PATIENCE_WHEN_DEAD_MS : PATIENCE_MS);
      void read?.then(() => resolve(clearTimeout(timer)));
    });
  }

  close(): void {
    this.#closed = true;
    this.#link?.session.close();
  }

  /** Starts after this turn of the event loop, so that every write which begins in it is covered. */
  #nextRead(): Promise<void> {
    return (this.#next ??= (async () => {
      await this.#latest.running;
      await endOfTurn();
      this.#next = undefined;
      return this.#startRead();
    })());
  }

  #startRead(): Promise<void> {
    const askedAt = performance.now();
    const running = this.#read()
      .catch(() => {
        if (this.#replica.state) this.#watcher.suspect(this.#replica);
      })
      .then(() => {
        this.#latest = { askedAt };
      });
    this.#latest = { askedAt, running };
    return running;
  }

  async #read(): Promise<void> {
    const kept = this.#link;
    // A kept connection would stay with the old server after the endpoint has moved.
    if (kept?.session.usable && kept.server === this.#replica.state?.server) {
      try {
        return await this.#ask(kept);
      } catch (error) {
        // One lost connection does not excuse a write from asking.
        if (error instanceof TimeoutError) throw error;
      }
    }
    kept?.session.close();
    await this.#ask(await this.#connect());
  }

  #connect(): Promise<Link> {
    const { endpoint, reachable, state } = this.#replica;
    return within(READ_TIMEOUT_MS, reachable, async (signal) => {
      if (this.#closed) throw new Error('the shard was stopped');
      const session = await Session.open(endpoint, signal);
      this.#link = { session, server: state?.server, direct: false };
      this.#link.direct = await session.during(signal, () => session.isDirect());
      return this.#link;
    });
  }

  /** It runs for nearly every write, so it is bounded by a bare timer rather than by signals. */
  async #ask({ session, direct }: Link): Promise<void> {
    const replica = this.#replica;
    const overdue = setTimeout(
      () => session.destroy(new TimeoutError('the replica did not answer in time')),
      READ_TIMEOUT_MS,
    );
    try {
      const { rows } = await session.query<{ term: string }>(
        direct ? session.names.of(READ_TERM) : READ_TERM,
      );
      if (rows[0]?.term === replica.state?.term.id) return;
      const askedAt = performance.now();
      const state = await readNodeState(session);
      if (state) this.#watcher.observe(replica, { kind: 'state', state }, askedAt);
    } catch (error) {
      session.destroy(error);
      throw session.failure;
    } finally {
      clearTimeout(overdue);
    }
  }
}
