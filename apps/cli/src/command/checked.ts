import { formatPath, validate } from '@probectl/contracts/core';
import type { z } from 'zod';
import { usageError } from './failure.ts';

/** An argument or option as `schema` reads it, or a usage error: `checked('--timeout', …)`. */
export function checked<T extends z.ZodType>(what: string, schema: T, input: unknown): z.output<T> {
  const result = validate(schema, input);
  if (result.ok) return result.value;
  const lines = result.problems.map(({ path, message }) =>
    [what, formatPath(path), message].filter(Boolean).join(' '),
  );
  throw usageError(lines.join('\n'));
}
