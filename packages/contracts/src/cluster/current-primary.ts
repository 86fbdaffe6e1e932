import type { KeeperAnswer } from './ask-keeper.ts';
import type { KeeperReport } from './keeper-report.ts';

export function reportsOf(answers: readonly KeeperAnswer[]): KeeperReport[] {
  return answers.flatMap((answer) => (answer.kind === 'heard' ? [answer.report] : []));
}

export function highestEpochOf(reports: readonly KeeperReport[]): number | undefined {
  const epochs = reports.flatMap((r) =>
    [r.server?.term?.epoch ?? [], r.highest_epoch ?? []].flat(),
  );
  return epochs.length > 0 ? Math.max(...epochs) : undefined;
}

/**
 * The one running primary at the highest epoch that any of `reports` knows. A standby promoted by
 * hand is not one until `cluster_promote` has recorded its timeline.
 */
export function currentPrimary(reports: readonly KeeperReport[]): KeeperReport | undefined {
  const highest = highestEpochOf(reports);
  const primaries = reports.filter(
    ({ server, data }) =>
      server?.term &&
      !server.in_recovery &&
      server.term.epoch === highest &&
      server.term.timeline === data?.timeline,
  );
  return primaries.length === 1 ? primaries[0] : undefined;
}
