import { SessionPool } from '../connections/session-pool.ts';
import { readNodeState, type NodeState } from '../fence/node-state.ts';
import { commitsCrossRegions } from '../fence/synchronous-set.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import type { ShardWatcher } from '../probing/shard-watcher.ts';
import { within } from '../waiting/deadline.ts';

const READ_TIMEOUT_MS = 2_000;
/** A long transaction must not commit on what the replica said at its start. */
const MAX_AGE_MS = 10;
/** How long a write waits for the replica, and how long once probes have found that dead. */
const PATIENCE_MS = 500;
const PATIENCE_WHEN_DEAD_MS = 25;

/**
 * Asks the local replica for its term before each commit. A cut-off ex-primary believes its own
 * epoch, and the replica may be the only one within reach that knows better.
 */
export class ReplicaWitness {
  readonly #replica: DatabaseNode;
  readonly #watcher: ShardWatcher;
  readonly #drPrefixes: readonly string[];
  readonly #pool: SessionPool;
  #latest: { askedAt: number; running?: Promise<void> } = { askedAt: -Infinity };
  #next: Promise<void> | undefined;
  #fullSet = { termId: '', standbys: 0 };
  #judged: { state: NodeState; needed: boolean } | undefined;

  constructor(replica: DatabaseNode, watcher: ShardWatcher, drPrefixes: readonly string[]) {
    this.#replica = replica;
    this.#watcher = watcher;
    this.#drPrefixes = drPrefixes;
    this.#pool = new SessionPool(replica.endpoint, 1, 1);
  }

  /**
   * Not when another region must confirm the commit, since a cut-off primary then confirms nothing;
   * unless a standby has gone missing, which is what one promoted by hand looks like.
   */
  isNeededFor(writer: NodeState): boolean {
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
    this.#pool.close();
  }

  #nextRead(): Promise<void> {
    const { running } = this.#latest;
    if (!running) return this.#next ?? this.#startRead();
    return (this.#next ??= running.then(() => {
      this.#next = undefined;
      return this.#startRead();
    }));
  }

  #startRead(): Promise<void> {
    const askedAt = performance.now();
    const running = within(READ_TIMEOUT_MS, this.#replica.reachable, (signal) => this.#read(signal))
      .catch(() => {
        if (this.#replica.state) this.#watcher.suspect(this.#replica);
      })
      .then(() => {
        this.#latest = { askedAt };
      });
    this.#latest = { askedAt, running };
    return running;
  }

  async #read(signal: AbortSignal): Promise<void> {
    const replica = this.#replica;
    const session = await this.#pool.acquire(signal);
    try {
      await session.during(signal, async () => {
        const { rows } = await session.query<{ term: string }>(
          'SELECT term FROM public.cluster_state',
        );
        if (rows[0]?.term === replica.state?.term.id) return;
        const askedAt = performance.now();
        const state = await readNodeState(session);
        if (state) this.#watcher.observe(replica, { kind: 'state', state }, askedAt);
      });
    } finally {
      this.#pool.release(session);
    }
  }
}
