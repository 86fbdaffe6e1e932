export const EXIT = {
  /** A failure or a refusal. */
  failed: 1,
  /** Bad usage or input. */
  invalid: 2,
  /** Something is unreachable, or an outcome is unknown. */
  unknown: 3,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/**
 * Ends a command. The message says what to do next. Under `--json` it is printed as
 * `{"error": {code, message, ...details}}`.
 */
export class CommandError extends Error {
  override readonly name: string = 'CommandError';
  readonly exitCode: ExitCode;
  readonly code: string;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(
    exitCode: ExitCode,
    code: string,
    message: string,
    details: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
    this.exitCode = exitCode;
    this.code = code;
    this.details = details;
  }
}

export function usageError(message: string): CommandError {
  return new CommandError(EXIT.invalid, 'usage', message);
}

/** Whatever was thrown, as the failure to show. Other packages' errors keep their code. */
export function asCommandError(error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  if (!(error instanceof Error)) return new CommandError(EXIT.failed, 'internal', String(error));
  if (!('code' in error) || typeof error.code !== 'string') {
    return new CommandError(EXIT.failed, 'internal', error.message);
  }
  const exitCode = error.code === 'invalid_configuration' ? EXIT.invalid : EXIT.failed;
  return new CommandError(exitCode, error.code, error.message);
}
