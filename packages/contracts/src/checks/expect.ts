import { RE2JS } from 're2js';
import { z } from 'zod';
import { duration } from '../input/duration.ts';
import { boundedRecord, oneOrMany, text } from '../input/text.ts';
import { parseJsonPath } from './json-path.ts';

export const headerNameSchema = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]{1,256}$/, 'is not a valid header name; remove spaces and colons');

/** Header names and their values. Names that differ only in case are one header. */
export function headersSchema(value: z.ZodString): z.ZodRecord<z.ZodString, z.ZodString> {
  return boundedRecord(headerNameSchema, value, 50).superRefine((headers, context) => {
    const seen = new Set<string>();
    for (const name of Object.keys(headers)) {
      if (seen.has(name.toLowerCase())) {
        const message = 'is already set, in other letter case; keep one';
        context.addIssue({ code: 'custom', path: [name], message });
      }
      seen.add(name.toLowerCase());
    }
  });
}

const NOT_A_STATUS = 'must be a status code from 100 to 599, or a list such as [200, 301]';
const statusSchema = z.int(NOT_A_STATUS).min(100, NOT_A_STATUS).max(599, NOT_A_STATUS);

const jsonScalar = z.union([z.number(), z.boolean(), z.null(), text(4_096)]);

const comparisonSchema = z
  .strictObject({
    eq: jsonScalar,
    ne: jsonScalar,
    lt: z.number(),
    lte: z.number(),
    gt: z.number(),
    gte: z.number(),
  })
  .partial()
  .refine((comparison) => Object.keys(comparison).length > 0, {
    error: 'needs a comparison: eq, ne, lt, lte, gt or gte',
    when: ({ issues }) => issues.length === 0,
  });
export type JsonComparison = z.output<typeof comparisonSchema>;

const jsonPathSchema = text(512).refine(
  (path) => parseJsonPath(path) !== undefined,
  'must be a JSON path to one value, such as $.status, $.items[0].id or $["a key"]',
);

const patternSchema = text(1_024)
  .min(1)
  .superRefine((pattern, context) => {
    if (context.issues.length > 0) return;
    try {
      RE2JS.compile(pattern);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      context.addIssue(`must be an RE2 pattern, with no look-around or back-reference (${cause})`);
    }
  });

export const expectSchema = z
  .strictObject({
    status: oneOrMany(statusSchema, 100).describe('Default: any 2xx'),
    body_contains: text(4_096).min(1),
    body_matches: patternSchema.describe('An RE2 pattern, found anywhere in the body'),
    json: boundedRecord(jsonPathSchema, z.union([comparisonSchema, ...jsonScalar.options]), 50),
    headers: headersSchema(text(4_096)).describe('Each must contain its text'),
    answers: oneOrMany(text(1_024).min(1), 32).describe('DNS answers that must each be present'),
    cert_valid_for: duration('1s', '3650d').describe('Less is degraded'),
    faster_than: duration('1ms', '5m').describe('Slower is degraded'),
  })
  .partial();
export type Expect = z.output<typeof expectSchema>;
