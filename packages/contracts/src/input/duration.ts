import { z } from 'zod';

const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1_000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};
// A capital M alone is left out: it means months to some people and minutes to others.
const PART = /(\d{1,9}(?:\.\d{1,9})?) ?([mM][sS]|[sSmhHdDwW]) ?/g;
const WHOLE = new RegExp(`^(?:${PART.source}){1,6}$`);
const HOW_TO_WRITE = 'must be a duration with a unit (ms, s, m, h, d or w), such as 30s or 1m30s';

/** Milliseconds in a duration such as `1m30s`, or NaN if it is not one. */
export function durationMs(duration: string): number {
  if (!WHOLE.test(duration)) return NaN;
  let totalMs = 0;
  for (const [, amount, unit = ''] of duration.matchAll(PART)) {
    totalMs += Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? NaN);
  }
  return Math.round(totalMs);
}

/** A duration between two bounds. It stays text, so that it reads back as it was written. */
export function duration(least: string, most: string): z.ZodString {
  const [leastMs, mostMs] = [durationMs(least), durationMs(most)];
  // What is not a duration is NaN, which passes both bounds, and so gets one message.
  return z
    .string({ error: HOW_TO_WRITE })
    .regex(WHOLE, HOW_TO_WRITE)
    .refine((value) => !(durationMs(value) < leastMs), `must be at least ${least}`)
    .refine((value) => !(durationMs(value) > mostMs), `must be at most ${most}`)
    .overwrite((value) => (WHOLE.test(value) ? value.toLowerCase().replaceAll(' ', '') : value));
}
