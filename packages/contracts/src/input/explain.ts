import { distance } from 'fastest-levenshtein';
import { z } from 'zod';

/** One thing wrong with some input. The message says how to put it right, and quotes no value. */
export interface InputProblem {
  readonly path: readonly (string | number)[];
  readonly message: string;
  /** `unknown_key` points at a key; the `not_` kinds at a value that should have had that type. */
  readonly kind: 'unknown_key' | 'not_text' | 'not_number' | 'not_boolean' | 'invalid';
}

export type Validated<T> =
  | { readonly ok: true; readonly value: T }
  | { readonly ok: false; readonly problems: InputProblem[] };

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys and values',
  record: 'a map of keys and values',
};

/** The candidate that `word` is most likely a misspelling of. */
export function closestMatch(word: string, candidates: readonly string[]): string | undefined {
  const plain = (value: string): string => value.toLowerCase().replace(/[-_ ]/g, '');
  const typed = plain(word.slice(0, 100));
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: distance(typed, plain(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  if (!best) return undefined;
  // Two edits turn a short word into almost any other, unless they only swap its letters.
  const letters = (value: string): string => value.split('').sort().join('');
  const isShort = typed.length <= 4 && letters(typed) !== letters(plain(best.candidate));
  return best.edits <= (isShort ? 1 : Math.max(2, typed.length / 3)) ? best.candidate : undefined;
}

/** Parses `input`, or lists everything wrong with it in words meant for its author. */
export function validate<T extends z.ZodType>(schema: T, input: unknown): Validated<z.output<T>> {
  const parsed = schema.safeParse(input, { error: describe });
  if (parsed.success) return { ok: true, value: parsed.data };
  return { ok: false, problems: parsed.error.issues.flatMap((issue) => problemsOf(issue, [])) };
}

/** `checks[0].expect.json["$.a"]` */
export function formatPath(path: readonly (string | number)[]): string {
  return z.core.toDotPath(path);
}

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'is required; add it';
      if (issue.input === null) return 'is empty; give it a value or remove it';
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      if (issue.input === undefined)
        return `is required; use ${issue.values.map(String).join(', ')}`;
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
    case 'too_big':
      return describeBound(issue.origin, 'most', issue.maximum);
    case 'too_small':
      return describeBound(issue.origin, 'least', issue.minimum);
    case 'unrecognized_keys':
      // Only here is the object's shape at hand; `problemsOf` makes one problem of each key.
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(', ') : '';
    default:
      return undefined;
  }
}

function describeBound(origin: string, side: 'least' | 'most', bound: number | bigint): string {
  if (origin !== 'string' && origin !== 'array') return `must be at ${side} ${bound}`;
  if (side === 'least' && bound === 1) return 'is empty; give it a value or remove it';
  return `must have at ${side} ${bound} ${origin === 'string' ? 'characters' : 'items'}`;
}

function problemsOf(issue: z.core.$ZodIssue, parent: InputProblem['path']): InputProblem[] {
  const path = [...parent, ...issue.path.filter((key) => typeof key !== 'symbol')];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => {
        const meant = closestMatch(key, issue.message.split(', '));
        const fix = meant ? `did you mean "${meant}"?` : `use one of: ${issue.message}`;
        return { path: [...path, key], kind: 'unknown_key', message: `is not a known key; ${fix}` };
      });
    case 'invalid_key':
      return issue.issues.map(({ message }) => ({ path, kind: 'invalid', message }));
    case 'invalid_union':
      return unionProblems(issue, path);
    case 'invalid_type':
      return [{ path, kind: kindWanting(issue.expected), message: issue.message }];
    case 'invalid_value': {
      const kind = typeof issue.values[0] === 'number' ? 'not_number' : 'invalid';
      return [{ path, kind, message: issue.message }];
    }
    default:
      return [{ path, kind: 'invalid', message: issue.message }];
  }
}

function kindWanting(type: string): InputProblem['kind'] {
  if (type === 'string') return 'not_text';
  if (type === 'number') return 'not_number';
  return type === 'boolean' ? 'not_boolean' : 'invalid';
}

/** Explains the form the author was reaching for: the first whose outer type fits, else the last. */
function unionProblems(
  issue: z.core.$ZodIssueInvalidUnion,
  path: InputProblem['path'],
): InputProblem[] {
  const fits = (issues: z.core.$ZodIssue[]): boolean =>
    !issues.some((inner) => inner.code === 'invalid_type' && inner.path.length === 0);
  const issues = issue.errors.find(fits) ?? issue.errors.at(-1);
  if (!issues) return [{ path, kind: 'invalid', message: issue.message }];
  return issues.flatMap((inner) => problemsOf(inner, path));
}
