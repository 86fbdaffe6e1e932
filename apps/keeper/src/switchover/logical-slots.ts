import type { FailedCheck, KeeperServer } from '@probectl/contracts';

export const FAILOVER_SLOTS_SINCE = 170_000;

/** Only a failover slot, which PostgreSQL has from 17, can follow the primary. Any other is lost. */
export function checkLogicalSlots(
  { version, logical_slots }: KeeperServer,
  givenUp: boolean,
): { following: string[]; failed: FailedCheck[]; warnings: string[] } {
  const following = logical_slots.filter(({ failover }) => failover).map(({ name }) => name);
  const lost = logical_slots.filter(({ failover }) => !failover).map(({ name }) => name);
  if (lost.length === 0) return { following, failed: [], warnings: [] };
  const names = lost.join(', ');
  if (givenUp)
    return { following, failed: [], warnings: [`these logical slots are given up: ${names}`] };
  const remedy =
    version >= FAILOVER_SLOTS_SINCE
      ? 'Recreate them with failover = true'
      : 'Upgrade to PostgreSQL 17';
  const fix = `${remedy}, or give them up with --drop-logical-slots; their consumers must then start anew.`;
  return {
    following,
    failed: [
      {
        check: 'logical_slots',
        problem: `these logical slots cannot follow the primary: ${names}`,
        fix,
      },
    ],
    warnings: [],
  };
}
