/** Which results are taken. A rejection is for good, so any doubt goes in the result's favour. */
import {
  formatPath,
  reportedResultSchema,
  validate,
  type ReportedResult,
} from '@probectl/contracts';
import type { Catalog } from '../tenants/check-catalog.ts';

/** Also the longest that a result from a fast clock can pass for the latest. */
export const MAX_CLOCK_LEAD_MS = 60_000;
/** For an agent to hear that a check has left its location. */
const HANDOVER_MS = 300_000;

export interface Rejection {
  readonly kind: 'rejected';
  readonly code: 'malformed' | 'clock_skewed' | 'too_old' | 'unknown_check' | 'not_assigned';
  readonly message: string;
}
export type Verdict = Rejection | { readonly kind: 'accepted'; readonly result: ReportedResult };

function reject(code: Rejection['code'], message: string): Rejection {
  return { kind: 'rejected', code, message };
}

/** Judges a result by itself: its shape and its time. */
export function judgeResult(input: unknown, at: { nowMs: number; retentionMs: number }): Verdict {
  const checked = validate(reportedResultSchema, input);
  if (!checked.ok) {
    const [first] = checked.problems;
    return reject(
      'malformed',
      `${formatPath(first?.path ?? []) || 'the result'} ${first?.message}`,
    );
  }
  const leadMs = checked.value.slot_ms - at.nowMs;
  if (leadMs > MAX_CLOCK_LEAD_MS) {
    const seconds = Math.round(leadMs / 1_000);
    return reject(
      'clock_skewed',
      `The clock is skewed: this slot is ${seconds} s in ingest's future. Set both clocks by NTP.`,
    );
  }
  if (-leadMs > at.retentionMs) {
    return reject(
      'too_old',
      "This slot is older than results are kept. If it is new, the agent's clock is skewed.",
    );
  }
  const check_id = checked.value.check_id.toLowerCase();
  return { kind: 'accepted', result: { ...checked.value, check_id } };
}

/** Judges a result whose check is not in its location's list, as the local replica has it. */
export function judgeUnlisted(result: ReportedResult, location: string, catalog: Catalog): Verdict {
  const accepted = { kind: 'accepted', result } as const;
  const check = catalog.checks.get(result.check_id);
  if (!check) {
    if (!catalog.complete) return accepted;
    return reject('unknown_check', 'There is no such check; it may have been deleted.');
  }
  const runsHere = check.locations?.includes(location) ?? true;
  const mayRunHereSoon = !catalog.complete && result.check_revision > check.revision;
  const mayHaveRunHere =
    result.check_revision < check.revision && result.slot_ms <= check.updatedAtMs + HANDOVER_MS;
  if (runsHere || mayRunHereSoon || mayHaveRunHere) return accepted;
  return reject('not_assigned', `This check does not run at ${location}.`);
}
