import { z } from 'zod';
import { CommandError, EXIT, type ExitCode } from '../command/failure.ts';
import { oneLine } from '../terminal/text.ts';

const problemSchema = z.looseObject({
  code: z.string(),
  title: z.string().optional(),
  detail: z.string().optional(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).catch([]),
});
type Problem = z.output<typeof problemSchema>;

const SHOWN_ERRORS = 50;

/** The server answered with a problem document. */
export class Refusal extends CommandError {
  override readonly name = 'Refusal';
  readonly status: number;
  readonly problem: Problem;

  constructor(status: number, problem: Problem, hint?: string) {
    const { code, detail, title, errors, type: _type, ...rest } = problem;
    const lines = [
      `${detail ?? title ?? 'The server refused.'} (${code})`,
      ...errors.slice(0, SHOWN_ERRORS).map(({ field, message }) => `  ${field} ${message}`),
      ...(errors.length > SHOWN_ERRORS ? [`  and ${errors.length - SHOWN_ERRORS} more`] : []),
      ...(hint ? [hint] : []),
    ];
    const details = { ...rest, status, ...(errors.length > 0 && { errors }) };
    super(exitCodeOf(status, code), code, lines.map(oneLine).join('\n'), details);
    this.status = status;
    this.problem = problem;
  }
}

/** The problem document in a reply's body, if it is one. */
export function problemIn(body: unknown): Problem | undefined {
  return problemSchema.safeParse(body).data;
}

function exitCodeOf(status: number, code: string): ExitCode {
  if (code === 'write_outcome_unknown' || code === 'database_unavailable') return EXIT.unknown;
  return [400, 413, 415, 422].includes(status) ? EXIT.invalid : EXIT.failed;
}
