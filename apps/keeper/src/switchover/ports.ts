/** All that the switchover's logic touches. A simulation gives it another world. */
import type { Operation } from '@probectl/contracts';
import type { Ledger } from './ledger.ts';
import type { Order, OrderReply } from './orders.ts';

export interface Clock {
  /** Monotonic. It runs on while the process is frozen. */
  nowMs(): number;
  isoNow(): string;
  timeout(ms: number): AbortSignal;
  /** Returns early, without throwing, when `signal` aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export interface Surroundings {
  readonly node: string;
  readonly ledger: Ledger;
  readonly clock: Clock;
  /** The highest epoch that this keeper has seen on any node. */
  highestEpoch(): number;
  /**
   * Whether each of `nodes` has answered within `maxAgeMs`, asking all peers if not. Whatever they say
   * is in the ledger and in `highestEpoch` when this resolves.
   */
  hearFrom(nodes: readonly string[], maxAgeMs: number, signal: AbortSignal): Promise<boolean>;
  /** Whether a PostgreSQL that an earlier keeper started, and may have asked to promote, could be running. */
  mayHaveSurvivor(): boolean;
}

/** The old primary. */
export interface CoordinatorPorts extends Surroundings {
  order(node: string, order: Order, operation: Operation, signal: AbortSignal): Promise<OrderReply>;
  /** Tells services, through `cluster_state`, to ready sessions on the target and hold refused writes. */
  announce(operation: Operation, forMs: number, signal: AbortSignal): Promise<void>;
  checkpoint(signal: AbortSignal): Promise<void>;
  /** Resolves once the ledger's pin is in force, so that no other standby can confirm a commit. */
  enforcePin(operation: Operation, signal: AbortSignal): Promise<void>;
  /** Takes the barrier, ending transactions that outstay the grace, and commits the `switching` mark. */
  drain(signal: AbortSignal): Promise<void>;
  /** Commits once more, and gives that position when the pinned target has replayed it. */
  seal(signal: AbortSignal): Promise<string>;
  /** Lifts the pin, and once the usual synchronous set is in force, the mark. */
  reopen(operation: Operation, signal: AbortSignal): Promise<void>;
  /** Resolves once this node streams from a later primary. */
  rejoin(signal: AbortSignal): Promise<void>;
}

/** The target, or another standby. */
export interface ParticipantPorts extends Surroundings {
  /** By the data folder, so it is known even while PostgreSQL is down. */
  isPromoted(): boolean;
  /** Whether the PostgreSQL that is running now has been asked to promote, and so still might. */
  mayBePromoting(): boolean;
  restart(signal: AbortSignal): Promise<void>;
  prepare(operation: Operation, signal: AbortSignal): Promise<void>;
  /** Durably points this standby at `upstream`, and waits for that much. */
  follow(upstream: string, until: 'detached' | 'streaming', signal: AbortSignal): Promise<void>;
  /** Why not: it lacks the final position, a standby to confirm its commits, or a failover slot. */
  obstacleToPromotion(operation: Operation, signal: AbortSignal): Promise<string | undefined>;
  requestPromotion(signal: AbortSignal): Promise<void>;
  /** Waits for the promotion, raises the epoch if it may and has not, and says whether the term is this operation's. */
  beginTerm(operation: Operation, mayRaise: boolean, signal: AbortSignal): Promise<boolean>;
  /** Waits, briefly and never failing, for a synchronous standby to reach the new timeline. */
  awaitWritable(signal: AbortSignal): Promise<void>;
}
