import { X509Certificate } from 'node:crypto';
import { z } from 'zod';
import { duration, durationMs } from '../input/duration.ts';
import { boundedRecord, nameSchema, oneOrMany, slugSchema, text } from '../input/text.ts';
import { expectSchema, headersSchema } from './expect.ts';
import { fillSecrets, hasBrokenSecretReference } from './secret-reference.ts';
import { parseTarget, type ParsedTarget, type Target } from './target.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;

/** Text in which `${secret:NAME}` is filled in where it is used. */
export function template(maxLength: number): z.ZodString {
  return text(maxLength).refine(
    (value) => !hasBrokenSecretReference(value),
    'has a broken secret reference; write ${secret:NAME}, with letters, digits and _ in the name',
  );
}

/** What a check's `target` points at, with a stand-in for each secret. */
export function targetOf(check: { readonly target: string }): ParsedTarget {
  return parseTarget(fillSecrets(check.target, () => 'secret'));
}

function isCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}

const httpSchema = z.strictObject({
  method: z
    .string()
    .toUpperCase()
    .meta({ description: 'Default: GET', examples: METHODS })
    .pipe(z.enum(METHODS)),
  headers: headersSchema(
    template(8_192)
      .regex(/^[\t\P{Cc}]*$/u, 'must be one line; remove the line break or control character')
      .refine(
        (value) => !/[\u00a0\u200b\ufeff]/.test(value),
        'has a no-break or invisible space; retype it',
      ),
  ),
  body: template(65_536),
  follow_redirects: z.boolean().describe('Default: true'),
});

const tlsSchema = z.strictObject({
  ca: text(65_536)
    .refine(isCertificate, 'must be PEM text that starts -----BEGIN CERTIFICATE-----, not a path')
    .describe("Certificates to trust in place of the system's"),
  server_name: z.hostname('must be a host name, with no scheme or port'),
  verify: z.boolean().describe('Default: true'),
});

const alertSchema = z.strictObject({
  after: z.int().min(1).max(100),
  resolve_after: z.int().min(1).max(100),
  quorum: z.int().min(1).max(100),
  channels: z.union([z.array(nameSchema).max(20), nameSchema.transform((one) => [one])]),
});

const labelNameSchema = z
  .string()
  .regex(
    /^[A-Za-z][\w./-]{0,62}$/,
    'must start with a letter, and have at most 63 letters, digits, "_", ".", "/" and "-"',
  );

/** A check's fields, each judged by itself. `checkSchema` also judges them together. */
export const checkFieldsSchema = z.strictObject({
  name: nameSchema,
  target: template(8_192)
    .trim()
    .superRefine((target, context) => {
      const parsed = targetOf({ target });
      if (parsed.kind === 'invalid') context.addIssue(parsed.message);
    })
    .describe(
      'http(s)://host/path, tcp://host:port, tls://host:port or dns://resolver/name?type=A',
    ),
  owner: nameSchema.optional().describe('Whose files manage it; `apply --prune` goes by this'),
  labels: boundedRecord(labelNameSchema, text(256), 32).optional(),
  interval: duration('1s', '1d').default('60s'),
  timeout: duration('10ms', '5m').optional().describe('Default: 10s, or the interval if shorter'),
  locations: oneOrMany(slugSchema, 100).optional().describe('Default: all'),
  http: httpSchema.partial().optional(),
  tls: tlsSchema.partial().optional(),
  expect: expectSchema.optional(),
  alert: alertSchema.partial().optional(),
});
export type Check = z.output<typeof checkFieldsSchema>;

/** Fields that mean something only for some kinds of target. */
const APPLIES_TO: Record<string, readonly Target['kind'][]> = {
  http: ['http'],
  tls: ['http', 'tls'],
  'expect.status': ['http'],
  'expect.body_contains': ['http'],
  'expect.body_matches': ['http'],
  'expect.json': ['http'],
  'expect.headers': ['http'],
  'expect.answers': ['dns'],
  'expect.cert_valid_for': ['http', 'tls'],
};

/** Whether a field such as `expect.status` has any effect on this kind of target. */
export function appliesTo(field: string, kind: Target['kind']): boolean {
  return !Object.hasOwn(APPLIES_TO, field) || Boolean(APPLIES_TO[field]?.includes(kind));
}

/** Whether a field such as `expect.json` judges the body of a response. */
export function needsBody(field: string): boolean {
  return /^expect\.(?:body_contains|body_matches|json)$/.test(field);
}

/** Refuses what would otherwise be ignored without a word, or could never pass. */
export function refineCheck(check: Check, context: z.RefinementCtx): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: field.split('.'), message });

  if (check.timeout && durationMs(check.timeout) > durationMs(check.interval)) {
    refuse('timeout', `must not be longer than the interval (${check.interval})`);
  }
  const { kind } = targetOf(check);
  if (kind === 'invalid') return;
  const expectations = Object.keys(check.expect ?? {}).map((key) => `expect.${key}`);
  for (const field of [...Object.keys(check), ...expectations]) {
    if (appliesTo(field, kind)) continue;
    const target = kind === 'http' ? 'an http(s)://' : `a ${kind}://`;
    refuse(field, `does not apply to ${target} target; remove it`);
  }
  if (check.http?.method === 'HEAD') {
    for (const field of expectations.filter(needsBody)) {
      refuse(field, 'needs a body, and HEAD gets none; use GET');
    }
  }
}

/** The fields that `refineCheck` reads. A problem in any other does not hide what it finds. */
const READ_TOGETHER = new Set<unknown>(['target', 'interval', 'timeout']);

export const checkSchema = checkFieldsSchema.superRefine(refineCheck, {
  when: ({ issues }) =>
    !issues.some(
      ({ code, path = [] }) =>
        code === 'invalid_type' &&
        (path.length === 0 || (path.length === 1 && READ_TOGETHER.has(path[0]))),
    ),
});

export function intervalMsOf(check: Check): number {
  return durationMs(check.interval);
}

export function timeoutMsOf(check: Check): number {
  return check.timeout
    ? durationMs(check.timeout)
    : Math.min(DEFAULT_TIMEOUT_MS, intervalMsOf(check));
}
