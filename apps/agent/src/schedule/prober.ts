import {
  checkSchema,
  durationMs,
  formatPath,
  timeoutMsOf,
  validate,
  type Assignment,
  type Outcome,
  type ReportedResult,
} from '@probectl/contracts';
import { prepareProbe, type Probe } from '@probectl/probes';
import type { Logger } from 'pino';
import type { Settings } from '../settings.ts';
import { discountStall, StallMeter, type Patience } from './stall.ts';

type Prepared = Patience & { readonly probe: Probe };

/** Runs the probes that the scheduler starts, a bounded number at once, and reports each. */
export class Prober {
  readonly #settings: Pick<Settings, 'maxProbes' | 'probeContext'>;
  readonly #logger: Logger;
  readonly #report: (result: ReportedResult) => void;
  readonly #stalls = new StallMeter();
  #running = 0;
  #onIdle: (() => void) | undefined;

  constructor(
    settings: Pick<Settings, 'maxProbes' | 'probeContext'>,
    logger: Logger,
    report: (result: ReportedResult) => void,
  ) {
    this.#settings = settings;
    this.#logger = logger;
    this.#report = report;
  }

  prepare({ id, revision, check }: Assignment): (slotMs: number) => void {
    let prepared: Prepared | undefined;
    return (slotMs) => {
      // At the first slot, so that reading thousands of checks does not hold up the ones running.
      prepared ??= this.#read(id, check);
      check = undefined;
      void this.#run(prepared).then((outcome) =>
        this.#report({ check_id: id, check_revision: revision, slot_ms: slotMs, outcome }),
      );
    };
  }

  /** Waits up to `graceMs` for the probes in flight. */
  async finish(graceMs: number): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#onIdle = () => setImmediate(resolve);
      if (this.#running === 0) this.#onIdle();
      else setTimeout(resolve, graceMs).unref();
    });
    this.#stalls.stop();
  }

  async #run(prepared: Prepared): Promise<Outcome> {
    const { maxProbes } = this.#settings;
    if (this.#running >= maxProbes) {
      return notAsked(
        'agent_overloaded',
        `The agent already had ${maxProbes} probes in flight; shorten timeouts, or raise PROBECTL_AGENT_MAX_PROBES`,
      );
    }
    this.#running += 1;
    const stalledBeforeMs = this.#stalls.totalMs();
    const outcome = await prepared.probe();
    if (--this.#running === 0) this.#onIdle?.();
    return discountStall(outcome, this.#stalls.totalMs() - stalledBeforeMs, prepared);
  }

  #read(id: string, given: unknown): Prepared {
    let problem: string;
    try {
      const checked = validate(checkSchema, given);
      if (checked.ok) {
        const check = checked.value;
        return {
          probe: prepareProbe(check, this.#settings.probeContext),
          timeoutMs: timeoutMsOf(check),
          fasterThanMs: durationMs(check.expect?.faster_than ?? '5m'),
        };
      }
      problem = checked.problems.map(({ path }) => formatPath(path) || 'its form').join(', ');
    } catch (error) {
      problem = String(error);
    }
    const message = `This agent does not understand the check (${problem.slice(0, 300).toWellFormed()}); upgrade the agent`;
    this.#logger.warn({ check_id: id }, message);
    const outcome = notAsked('check_not_understood', message);
    return { probe: () => Promise.resolve(outcome), timeoutMs: 0, fasterThanMs: 0 };
  }
}

function notAsked(code: string, message: string): Outcome {
  return { state: 'unknown', duration_ms: 0, timings: {}, error: { code, message } };
}
