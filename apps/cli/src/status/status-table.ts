import { z } from 'zod';
import { elapsed, inStateColour } from '../terminal/measures.ts';
import { table } from '../terminal/table.ts';
import { count, oneLine, type Rendered, type Span } from '../terminal/text.ts';
import { reasonReply } from './result-table.ts';

const locationReply = z.looseObject({
  location: z.string(),
  state: z.string(),
  reason: reasonReply,
  result: z.looseObject({ duration_ms: z.number() }).nullish(),
});

export const checkReply = z.looseObject({
  name: z.string(),
  state: z.string(),
  reason: reasonReply,
  by_location: z.array(locationReply).default([]),
});
export type CheckReply = z.output<typeof checkReply>;

/** With more locations than this, a column for each would not fit a terminal. */
const LOCATION_COLUMNS = 5;
const RANKS = new Map([
  ['down', 0],
  ['degraded', 1],
  ['up', 3],
]);
const UNKNOWN_RANK = 2;

/** Worst first. Among those that are up, one with trouble at some location leads. */
export function worstFirst(checks: readonly CheckReply[]): CheckReply[] {
  const rank = ({ state }: { state: string }): number => RANKS.get(state) ?? UNKNOWN_RANK;
  const worstLocation = (check: CheckReply): number => Math.min(3, ...check.by_location.map(rank));
  const names = new Intl.Collator('en', { numeric: true });
  return checks.toSorted(
    (a, b) =>
      rank(a) - rank(b) || worstLocation(a) - worstLocation(b) || names.compare(a.name, b.name),
  );
}

export function statusTable(checks: readonly CheckReply[]): Rendered {
  const locations = [
    ...new Set(checks.flatMap((check) => check.by_location.map(({ location }) => location))),
  ].sort();
  const wide = locations.length <= LOCATION_COLUMNS;
  return table(
    ['CHECK', 'STATE', ...(wide ? locations : ['LOCATIONS']), 'REASON'],
    checks.map((check) => [
      check.name,
      inStateColour(check.state),
      ...(wide ? locations.map((location) => stateAt(check, location)) : [locationSummary(check)]),
      reasonOf(check),
    ]),
  );
}

/** `3 checks: 1 down, 2 up` */
export function tally(noun: string, items: readonly { readonly state: string }[]): string {
  const groups = [...Map.groupBy(items, ({ state }) => state)];
  const parts = groups.map(([state, { length }]) => `${length.toLocaleString('en-US')} ${state}`);
  return oneLine(`${count(items.length, noun)}: ${parts.join(', ')}`);
}

function stateAt(check: CheckReply, location: string): Span | undefined {
  const at = check.by_location.find((entry) => entry.location === location);
  if (!at) return undefined;
  const took = ['up', 'degraded'].includes(at.state) && elapsed(at.result?.duration_ms);
  return inStateColour(at.state, took ? `${at.state} ${took}` : at.state);
}

function locationSummary({ by_location }: CheckReply): string {
  return [...Map.groupBy(by_location, ({ state }) => state)]
    .map(([state, group]) =>
      state === 'up' ? `${group.length} up` : `${state}: ${namesOf(group)}`,
    )
    .join('; ');
}

/** One reason when every location gives it; otherwise each, with those that give it. */
function reasonOf({ reason, by_location }: CheckReply): string {
  const troubled = by_location.filter((at) => at.reason);
  const groups = [...Map.groupBy(troubled, (at) => at.reason?.message ?? '')];
  if (groups.length === 0) return reason?.message ?? '';
  return groups
    .map(([why, group]) =>
      group.length === by_location.length ? why : `${namesOf(group)}: ${why}`,
    )
    .join('; ');
}

function namesOf(group: readonly { readonly location: string }[]): string {
  return group.map(({ location }) => location).join(', ');
}
