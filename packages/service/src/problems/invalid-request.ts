import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { formatPath, validate, type InputProblem } from '@probectl/contracts';
import type { z } from 'zod';
import { ProblemError } from './problem-error.ts';

const MAX_ERRORS_SHOWN = 100;
const MAX_FIELD_LENGTH = 300;

/** 400 `invalid_request`. `whole` names the input, for a problem that is not with one field. */
export function invalidRequest(
  problems: readonly Pick<InputProblem, 'path' | 'message'>[],
  whole = 'body',
): ProblemError {
  const errors = problems.slice(0, MAX_ERRORS_SHOWN).map(({ path, message }) => ({
    field: formatPath(path).slice(0, MAX_FIELD_LENGTH) || whole,
    message,
  }));
  const first = errors.slice(0, 1).map(({ field, message }) => `${field} ${message}`);
  const others = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
  return new ProblemError(400, 'invalid_request', first.join('') + others, { errors });
}

/** Parses part of a request. @throws ProblemError, 400 `invalid_request`. */
export function parseRequest<T extends z.ZodType>(
  schema: T,
  input: unknown,
  whole?: string,
): z.output<T> {
  const checked = validate(schema, input);
  if (checked.ok) return checked.value;
  throw invalidRequest(checked.problems, whole);
}

export class SchemaPipe implements PipeTransform {
  transform(value: unknown, { schema, data, type }: ArgumentMetadata): unknown {
    if (!schema) return value;
    return parseRequest(schema as z.ZodType, value, typeof data === 'string' ? data : type);
  }
}
