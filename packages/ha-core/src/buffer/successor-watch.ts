import { NODE_STATE_QUERY, toNodeState, type NodeStateRow } from '../fence/node-state.ts';
import type { DatabaseNode } from '../probing/database-node.ts';
import type { ShardWatcher } from '../probing/shard-watcher.ts';
import { within } from '../waiting/deadline.ts';
import { pause } from '../waiting/repeat.ts';
import { Rehearsal } from './rehearsal.ts';

const PROBE_EVERY_MS = 100;
const LONG_POLL_MS = 500;
const SESSION_TIMEOUT_MS = 5_000;
/** Between two steps of readying sessions, so that writes go on meanwhile. */
const REST_MS = 15;
const PROMOTION_POLL_MS = 5;

/**
 * `cluster_await_writable` looks each millisecond, which takes CPU from the promotion. Nothing is lost
 * by looking less often until that is over, since the new term and a standby have yet to follow.
 */
const AWAIT_PROMOTION = `SELECT count(pg_sleep(${PROMOTION_POLL_MS / 1_000}))
  FROM generate_series(1, ${LONG_POLL_MS / PROMOTION_POLL_MS}) WHERE pg_is_in_recovery()`;

/** During a switchover, readies sessions on the next primary, and finds it the moment it opens. */
export class SuccessorWatch {
  readonly #watcher: ShardWatcher;
  readonly #heldWrites: () => number;
  readonly #stopped: AbortSignal;
  readonly #running = new Set<string>();
  #unprepared = false;

  constructor(watcher: ShardWatcher, heldWrites: () => number, stopped: AbortSignal) {
    this.#watcher = watcher;
    this.#heldWrites = heldWrites;
    this.#stopped = stopped;
    watcher.view.on('change', () => this.look());
  }

  look(): void {
    const { view } = this.#watcher;
    const { successor } = view;
    if (!successor) this.#watcher.rehearsal = undefined;
    else if (!view.refusal) {
      this.#watcher.rehearsal ??= new Rehearsal(() => this.#prepare());
      // At each change, since one may be the news that the successor has restarted.
      this.#prepare();
    }

    // Any node may end the wait: the old primary by a rollback, a standby by its promotion.
    const paused = (): boolean =>
      view.refusal === 'switching' && view.switchingUntil > performance.now();
    this.#whileTrue(
      'probing',
      () => paused() || this.#heldWrites() > 0,
      async () => {
        await pause(PROBE_EVERY_MS, this.#stopped);
        if (view.refusal) this.#watcher.probe();
      },
    );
    if (!successor) return;
    this.#whileTrue(
      'awaiting',
      () => this.#heldWrites() > 0 && view.refusal !== undefined,
      () => this.#awaitWritable(successor).catch(() => pause(PROBE_EVERY_MS, this.#stopped)),
    );
  }

  #whileTrue(name: string, needed: () => boolean, step: () => Promise<void>): void {
    if (this.#running.has(name) || !needed()) return;
    this.#running.add(name);
    void (async () => {
      while (needed() && !this.#stopped.aborted) await step();
      this.#running.delete(name);
    })();
  }

  /** Readies sessions, one at a time, until the pause begins. It then includes no login. */
  #prepare(): void {
    const watcher = this.#watcher;
    this.#unprepared = true;
    this.#whileTrue(
      'preparing',
      () => this.#unprepared,
      async () => {
        this.#unprepared = false;
        const { successor } = watcher.view;
        if (!successor) return;
        await within(SESSION_TIMEOUT_MS, successor.reachable, (signal) =>
          this.#warm(successor, signal),
        ).catch(() => {});
      },
    );
  }

  /**
   * As many sessions as writes have needed, and one to wait on. Were the last switchover's spares
   * counted too, each would open one more than the one before.
   */
  async #warm(successor: DatabaseNode, signal: AbortSignal): Promise<void> {
    const { writes } = successor;
    const { view, rehearsal } = this.#watcher;
    if (!view.writer?.writes.sessions || !rehearsal) return;
    const inUse = Math.max(1, view.writer.writes.needed);
    const wanted = (): boolean => view.successor === successor && !view.refusal;
    writes.trim(Infinity);
    for (let count = writes.sessions; count <= inUse && wanted(); count++) {
      await writes.warm(count + 1, signal);
      await pause(REST_MS, signal);
    }
    while (wanted()) {
      const session = writes.takeIdle((idle) => rehearsal.isDueOn(idle));
      if (!session) return;
      await session
        .during(signal, () => rehearsal.runOn(session, view.shardId))
        .finally(() => writes.release(session));
      await pause(REST_MS, signal);
      signal.throwIfAborted();
    }
  }

  /** The server does the waiting, so the news costs half a round trip. */
  #awaitWritable(node: DatabaseNode): Promise<void> {
    return within(SESSION_TIMEOUT_MS, node.reachable, async (signal) => {
      const session = await node.writes.acquire(signal);
      const sentAt = performance.now();
      try {
        const { rows } = await session.during(signal, () =>
          session.script<NodeStateRow>(
            `${AWAIT_PROMOTION};SELECT public.cluster_await_writable(${LONG_POLL_MS});${NODE_STATE_QUERY}`,
          ),
        );
        const state = rows[0] && toNodeState(rows[0]);
        // The answer was made after the wait, so no probe that has come back is newer.
        if (state)
          this.#watcher.observe(node, { kind: 'state', state }, Math.max(sentAt, node.observedAt));
      } finally {
        node.writes.release(session);
      }
      // It is writable by its own lights, and something else is in the way.
      if (this.#watcher.view.refusal && performance.now() - sentAt < LONG_POLL_MS) {
        await pause(PROBE_EVERY_MS, signal);
      }
    });
  }
}
