import type { CheckView } from '@probectl/contracts';
import type { StoredCheck } from '@probectl/metadata';
import type { CheckState } from '../state/check-state.ts';

export function checkView(
  check: StoredCheck,
  state: CheckState,
  missingRegions: string[],
): CheckView {
  return {
    id: check.id,
    ...check.spec,
    revision: check.revision,
    created_at: check.createdAt.toISOString(),
    updated_at: check.updatedAt.toISOString(),
    ...state,
    missing_regions: missingRegions,
  };
}

/** A mutation's answer, which never waits for telemetry. */
export function unobservedView(check: StoredCheck): CheckView {
  const reason = { code: 'not_read', message: 'a change does not read results; GET the check' };
  return checkView(check, { state: 'unknown', reason, by_location: [] }, []);
}
