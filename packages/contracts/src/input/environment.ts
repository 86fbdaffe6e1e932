import { z } from 'zod';
import { formatPath, validate } from './explain.ts';

/** A program's settings are wrong. The message lists every problem and quotes no value. */
export class ConfigurationError extends Error {
  override readonly name = 'ConfigurationError';
  readonly code = 'invalid_configuration';
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    super(['The configuration is wrong:', ...problems].join('\n  '));
    this.problems = problems;
  }
}

/** Reads environment variables through `schema`. A blank variable counts as unset. */
export function readEnvironment<T extends z.ZodType>(
  schema: T,
  environment: Record<string, string | undefined>,
): z.output<T> {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const checked = validate(schema, Object.fromEntries(given));
  if (checked.ok) return checked.value;
  throw new ConfigurationError(
    checked.problems.map(({ path, message }) => `${formatPath(path)} ${message}`.trim()),
  );
}

/** A variable that holds several values, separated by commas or spaces. */
export function commaList<T extends z.ZodType<unknown, string>>(
  item: T,
): z.ZodType<z.output<T>[], string> {
  return z
    .string()
    .transform((value) => value.split(/[\s,]+/).filter(Boolean) as z.input<T>[])
    .pipe(z.array(item).min(1).max(1_000));
}

/** A variable that holds a count. */
export function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  return z
    .string()
    .regex(/^\d{1,9}$/, 'must be a whole number with no unit')
    .transform(Number)
    .pipe(z.number().min(least).max(most));
}

/** `PROBECTL_LISTEN`: `host:port` or `[ipv6]:port`. */
export const listenSchema = z
  .string()
  .regex(/^(?:\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i, 'must be host:port, such as 127.0.0.1:8080')
  .transform((value) => {
    const colon = value.lastIndexOf(':');
    return {
      host: value.slice(0, colon).replace(/[[\]]/g, ''),
      port: Number(value.slice(colon + 1)),
    };
  })
  .refine(({ port }) => port <= 65_535, 'must have a port of at most 65535');

/** `PROBECTL_LOG_LEVEL` */
export const logLevelSchema = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
  .default('info');

export const httpUrlSchema = z.url({
  protocol: /^https?$/,
  error: (issue) => (issue.input === undefined ? undefined : 'must be an http:// or https:// URL'),
});

/** A shared secret that an operator chooses, such as `PROBECTL_ADMIN_TOKEN`. */
export const secretSchema = z
  .string()
  .regex(/^[\w.~+/=-]{24,256}$/, 'must be 24 to 256 random characters: try `openssl rand -hex 24`');
