import { DevstackError, type DevstackErrorCode } from '@probectl/devstack';
import { CommandError, EXIT, type ExitCode } from '../command/failure.ts';

const EXIT_CODES: Partial<Record<DevstackErrorCode, ExitCode>> = {
  invalid_order: EXIT.invalid,
  shape_mismatch: EXIT.invalid,
  not_running: EXIT.unknown,
  supervisor_unreachable: EXIT.unknown,
};

/** Rethrows the devstack's errors with their exit code. */
export function explainFailure(error: unknown): never {
  if (!(error instanceof DevstackError)) throw error;
  throw new CommandError(EXIT_CODES[error.code] ?? EXIT.failed, error.code, error.message);
}
