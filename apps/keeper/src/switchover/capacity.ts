import type { FailedCheck, KeeperReport, OperationKind } from '@probectl/contracts';

/**
 * A standby stops replaying when one of these settings is lower than its primary's, so every node must
 * agree on them once the operation is over. The old primary restarts on its way back; in a restart,
 * every node does, the replicas first.
 */
export function checkCapacity(
  kind: OperationKind,
  primary: KeeperReport,
  replicas: readonly KeeperReport[],
): FailedCheck[] {
  return Object.entries(primary.server?.capacity ?? {}).flatMap(([setting, own]): FailedCheck[] => {
    const values = [primary, ...replicas].map((report) => {
      const { now, after_restart } = report.server?.capacity[setting] ?? own;
      return {
        node: report.node,
        value: report === primary || kind === 'restart' ? after_restart : now,
      };
    });
    if (new Set(values.map(({ value }) => value)).size > 1) {
      const list = values.map(({ node, value }) => `${value} on ${node}`).join(', ');
      const fix = 'Give every node the same value, and apply it with `probectl cluster restart`.';
      return [{ check: 'settings', problem: `${setting} would be ${list}`, fix }];
    }
    if (own.after_restart >= own.now) return [];
    const problem = `${setting} would fall from ${own.now} to ${own.after_restart}, and no standby can go before its primary`;
    return [
      {
        check: 'settings',
        problem,
        fix: 'Restart the primary itself first, which stops writes meanwhile.',
      },
    ];
  });
}
