import { RE2JS } from 're2js';
import { z } from 'zod';
import { duration } from '../input/duration.ts';
import { boundedRecord, oneOrMany, text } from '../input/text.ts';
import { parseJsonPath } from './json-path.ts';

export const headerNameSchema = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]{1,256}$/, 'is not a valid header name; remove spaces and colons');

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
    status: oneOrMany(z.int().min(100).max(599), 100).describe('Default: any 2xx'),
    body_contains: text(4_096).min(1),
    body_matches: patternSchema.describe('An RE2 pattern, found anywhere in the body'),
    json: boundedRecord(jsonPathSchema, z.union([comparisonSchema, ...jsonScalar.options]), 50),
    headers: boundedRecord(headerNameSchema, text(4_096), 50).describe(
      'Each must contain its text',
    ),
    answers: oneOrMany(text(1_024).min(1), 32).describe('DNS answers that must each be present'),
    cert_valid_for: duration('1s', '3650d').describe('Less is degraded'),
    faster_than: duration('1ms', '5m').describe('Slower is degraded'),
  })
  .partial();
export type Expect = z.output<typeof expectSchema>;
