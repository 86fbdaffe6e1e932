import { attemptStep, type Operation, type OperationStep } from '@probectl/contracts';
import type { Surroundings } from './ports.ts';

/** One operation's record, as the keeper that runs it writes it. */
export class Journal {
  readonly #ports: Surroundings;
  #latest: Operation;
  #pausedAtMs: number | undefined;

  constructor(ports: Surroundings, operation: Operation) {
    this.#ports = ports;
    this.#latest = operation;
  }

  /** From the ledger, since a peer's word may have moved it on. */
  get operation(): Operation {
    return (this.#latest = this.#ports.ledger.get(this.#latest.id) ?? this.#latest);
  }

  update(change: Partial<Operation>): Operation {
    const { operation } = this;
    return (this.#latest = this.#ports.ledger.merge({
      ...operation,
      ...change,
      revision: operation.revision + 1,
    }));
  }

  beginPause(): void {
    this.#pausedAtMs = this.#ports.clock.nowMs();
  }

  endPause(): void {
    if (this.#pausedAtMs !== undefined) this.update({ pause_ms: this.#since(this.#pausedAtMs) });
    this.#pausedAtMs = undefined;
  }

  /** Runs `task` as a timed step. Its error comes back naming the step. */
  async step<T>(name: string, node: string | undefined, task: () => Promise<T>): Promise<T> {
    const { clock } = this.#ports;
    const startedAtMs = clock.nowMs();
    const in_pause = this.#pausedAtMs !== undefined || undefined;
    const step: OperationStep = { name, node, in_pause, started_at: clock.isoNow() };
    const index = this.operation.steps.length;
    this.update({ steps: [...this.operation.steps, step] });
    const end = (error?: string): void => {
      const steps = [...this.operation.steps];
      steps[Math.min(index, steps.length)] = {
        ...step,
        duration_ms: this.#since(startedAtMs),
        error,
      };
      this.update({ steps });
    };
    return attemptStep(step, task, end);
  }

  #since(startedAtMs: number): number {
    return Math.round((this.#ports.clock.nowMs() - startedAtMs) * 10) / 10;
  }
}
