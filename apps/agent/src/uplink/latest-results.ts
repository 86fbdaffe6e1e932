import type { Assignment, ReportedResult } from '@probectl/contracts';

/**
 * Each check's newest result. A region takes the results it stored with it when it is lost, so these
 * are sent again to the next, or this location would be `unknown` until each check's next slot.
 */
export class LatestResults {
  /** As JSON, which takes a fraction of the memory. */
  readonly #byCheck = new Map<string, string>();

  note(result: ReportedResult): void {
    this.#byCheck.set(result.check_id, JSON.stringify(result));
  }

  keepOnly(checks: readonly Assignment[]): void {
    const assigned = new Set(checks.map(({ id }) => id));
    for (const id of this.#byCheck.keys()) if (!assigned.has(id)) this.#byCheck.delete(id);
  }

  /** Each is given once, so a link that keeps failing can at most double what is sent. */
  take(): ReportedResult[] {
    const results = Array.from(
      this.#byCheck.values(),
      (json) => JSON.parse(json) as ReportedResult,
    );
    this.#byCheck.clear();
    return results;
  }
}
