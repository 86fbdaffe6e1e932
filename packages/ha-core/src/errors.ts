/** Every reason for which a write is refused, with what it means to the caller. */
const REFUSALS = {
  starting: 'the database has not answered yet',
  stopped: 'this process is shutting down',
  unreachable: 'the primary cannot be reached',
  not_installed: 'the database has no cluster_state yet',
  wrong_shard: 'a configured database belongs to another shard',
  standby: 'the configured writer is a standby',
  logical_subscriber: 'the configured writer is a logical subscriber',
  stale_epoch: 'the configured writer has been superseded by a later promotion',
  conflicting_promotion: 'two promotions conflict, and an operator must choose one',
  two_primaries: 'two servers each claim to be the primary of this term',
  unrecorded_timeline: 'the database was promoted or restored without cluster_promote',
  closed: 'an operator has closed the shard to writes',
  switching: 'the primary is being moved',
  buffer_full: 'the primary is being moved, and too many writes are waiting for it',
  read_only: 'the primary is set to read-only',
  no_synchronous_standby: 'no synchronous standby is connected, so a commit would not be durable',
  overloaded: 'too many writes are waiting',
  timeout: 'the database did not finish in time',
  interrupted: 'the database kept interrupting the transaction',
  superseded: 'this process is pinned to an epoch that has ended',
  epoch_ended: 'the epoch that this work began in has ended',
  lease_lost: 'this process no longer holds the lease',
} as const;

export type Refusal = keyof typeof REFUSALS;

export function explainRefusal(refusal: Refusal): string {
  return REFUSALS[refusal];
}

/** The database could not serve a call. Messages name no host and are safe to show to users. */
export abstract class HaError extends Error {
  abstract readonly code: 'writer_unavailable' | 'write_outcome_unknown' | 'database_unavailable';
  readonly retryAfterSeconds: number = 1;
  readonly shard: string;

  constructor(shard: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.shard = shard;
  }
}

/** The write was not made. Sending it again is safe. */
export class WriterUnavailableError extends HaError {
  override readonly name = 'WriterUnavailableError';
  readonly code = 'writer_unavailable';
  readonly reason: Refusal;

  constructor(shard: string, reason: Refusal, options?: ErrorOptions) {
    super(shard, `Nothing was written: ${explainRefusal(reason)}. Try again shortly.`, options);
    this.reason = reason;
  }
}

/** The commit was sent and not confirmed. It may or may not have taken effect, or survive. */
export class WriteOutcomeUnknownError extends HaError {
  override readonly name = 'WriteOutcomeUnknownError';
  readonly code = 'write_outcome_unknown';

  constructor(shard: string, options?: ErrorOptions) {
    super(
      shard,
      'The write may or may not have been made: its commit was not confirmed. ' +
        'Send it again only if doing it twice is harmless, as under the same idempotency key.',
      options,
    );
  }
}

/** No node of the shard could serve a read. */
export class DatabaseUnavailableError extends HaError {
  override readonly name = 'DatabaseUnavailableError';
  readonly code = 'database_unavailable';

  constructor(shard: string, options?: ErrorOptions) {
    super(shard, 'No database node could serve the read. Try again shortly.', options);
  }
}
