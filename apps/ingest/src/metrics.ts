import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Registry } from 'prom-client';

@Injectable()
export class IngestMetrics {
  readonly accepted: Counter;
  readonly rejected: Counter<'reason'>;
  readonly stored: Counter;
  readonly discarded: Counter<'what'>;
  readonly postponed: Counter<'reason'>;
  readonly backlogBatches: Gauge;
  readonly backlogBytes: Gauge;

  constructor(registry: Registry) {
    const named = (
      name: string,
      help: string,
    ): { name: string; help: string; registers: Registry[] } => ({
      name: `probectl_ingest_${name}`,
      help,
      registers: [registry],
    });
    this.accepted = new Counter(named('results_accepted_total', 'Results put in the stream'));
    this.rejected = new Counter({
      ...named('results_rejected_total', 'Results refused for good'),
      labelNames: ['reason'],
    });
    this.stored = new Counter(
      named(
        'results_stored_total',
        'Results handed from the stream to the store, repeats included',
      ),
    );
    this.discarded = new Counter({
      ...named('stream_discarded_total', 'Unreadable messages or results dropped from the stream'),
      labelNames: ['what'],
    });
    this.postponed = new Counter({
      ...named('stream_postponed_total', 'Messages left in the stream to be tried again'),
      labelNames: ['reason'],
    });
    this.backlogBatches = new Gauge(named('backlog_batches', 'Batches waiting to be stored'));
    this.backlogBytes = new Gauge(
      named('backlog_bytes', 'Size of the batches waiting to be stored'),
    );
    this.forgetBacklog();
  }

  /** An unknown backlog is absent, never 0. */
  forgetBacklog(): void {
    this.backlogBatches.remove();
    this.backlogBytes.remove();
  }
}
