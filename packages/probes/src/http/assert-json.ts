import { parseJsonPath, type Expect, type JsonComparison } from '@probectl/contracts';
import { down } from '../run/fault.ts';
import type { Run } from '../run/run.ts';

const WORDS: Record<string, string> = {
  eq: '',
  ne: 'anything but ',
  lt: 'less than ',
  lte: 'at most ',
  gt: 'more than ',
  gte: 'at least ',
};

export function assertJson(run: Run, text: string, expected: NonNullable<Expect['json']>): void {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    // The parser's message quotes a few characters of the body, which may be part of a secret.
    throw down('body_not_json', `The body (${text.length} characters) is not JSON`);
  }
  for (const [path, wanted] of Object.entries(expected)) {
    const value = (parseJsonPath(path) ?? []).reduce(step, document);
    if (value === undefined) throw down('json_mismatch', `${path} was not found in the body`);
    const comparison: JsonComparison =
      wanted && typeof wanted === 'object' ? wanted : { eq: wanted };
    for (const [operator, operand] of Object.entries(comparison)) {
      if (holds(value, operator, operand)) continue;
      throw down(
        'json_mismatch',
        `${path} is ${describe(run, value)}; expected ${WORDS[operator]}${JSON.stringify(operand)}`,
      );
    }
  }
}

/** Only what the document holds: no `length` of a list, no character of a string, no prototype. */
function step(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return typeof key === 'number' ? value.at(key) : undefined;
  if (!value || typeof value !== 'object' || typeof key === 'number') return undefined;
  return Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
}

function holds(value: unknown, operator: string, operand: unknown): boolean {
  if (operator === 'eq') return value === operand;
  if (operator === 'ne') return value !== operand;
  if (typeof value !== 'number' || typeof operand !== 'number') return false;
  if (value === operand) return operator === 'lte' || operator === 'gte';
  return operator.startsWith('lt') ? value < operand : value > operand;
}

function describe(run: Run, value: unknown): string {
  if (typeof value === 'string') return run.quote(value);
  if (Array.isArray(value)) return 'a list';
  return value && typeof value === 'object' ? 'an object' : JSON.stringify(value);
}
