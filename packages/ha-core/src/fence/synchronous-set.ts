import type { NodeState } from './node-state.ts';

export interface SynchronousSet {
  /** How many of `names` must confirm each commit. */
  readonly required: number;
  readonly names: readonly string[];
}

/** Reads `synchronous_standby_names`: `a, b`, `2 (a, b)`, `FIRST 2 (a, b)` or `ANY 1 ("a", b)`. */
export function parseSynchronousSet(setting: string): SynchronousSet {
  const [, count, list = setting] =
    /^\s*(?:any|first)?\s*(\d+)\s*\((.*)\)\s*$/is.exec(setting) ?? [];
  const names = [...list.matchAll(/"((?:[^"]|"")*)"|[^\s,]+/g)].map(
    ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare,
  );
  return { required: count ? Number(count) : Math.min(1, names.length), names };
}

/** Whether a commit could be confirmed now. */
export function canConfirmCommits(state: NodeState): boolean {
  return state.synchronousStandbys >= parseSynchronousSet(state.synchronousStandbyNames).required;
}

/** Whether every commit waits for a standby in another region. */
export function commitsCrossRegions(state: NodeState, drPrefixes: readonly string[]): boolean {
  const { required, names } = parseSynchronousSet(state.synchronousStandbyNames);
  const local = names.filter((name) => !drPrefixes.some((prefix) => name.startsWith(prefix)));
  return required > local.length && !local.includes('*');
}
