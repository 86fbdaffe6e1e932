import type { KeeperPhase } from '@probectl/contracts';
import type { Logger } from 'pino';
import { GATE_AT_START, type WriteGate } from '../plan/write-gate.ts';

/** What the keeper is doing and why, for its report. Each change is logged once. */
export class NodeStatus {
  phase: KeeperPhase = 'starting';
  detail: string | undefined;
  gate: WriteGate = GATE_AT_START;
  failures = 0;
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  enter(phase: KeeperPhase, detail?: string): void {
    if (this.phase === 'stopping') return;
    if (phase === 'failed') this.failures += 1;
    if (phase === this.phase && detail === this.detail) return;
    this.phase = phase;
    this.detail = detail;
    this.#logger[phase === 'failed' ? 'error' : 'info'](
      { phase },
      detail ? `${phase}: ${detail}` : phase,
    );
  }

  setGate(gate: WriteGate): void {
    if (JSON.stringify(gate) === JSON.stringify(this.gate)) return;
    this.gate = gate;
    if (gate.kind === 'open') this.#logger.info('open to writes');
    else this.#logger.warn(`closed to writes: ${gate.reason}`);
  }
}
