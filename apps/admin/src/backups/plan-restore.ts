import {
  currentPrimary,
  isOver,
  regionOfNode,
  reportsOf,
  type FailedCheck,
  type Operation,
  type RestoreRequest,
} from '@probectl/contracts';
import type { FailoverPlan } from '../failover/plan-failover.ts';
import type { Sight } from '../failover/sight.ts';

/** A node that cannot be asked may have been promoted, and so have used the next numbers. */
const UNSEEN_TIMELINES = 16;

export interface RestoreAssessment {
  readonly plan?: FailoverPlan;
  /** Unless this is empty, nothing may be done. */
  readonly refusals: FailedCheck[];
}

/** Decides a restore from what can be seen. It is a failover to a node whose data is replaced. */
export function planRestore(
  sight: Sight,
  request: RestoreRequest & { readonly residency?: string },
  nowMs: number,
): RestoreAssessment {
  const refusals: FailedCheck[] = [];
  const refuse = (check: string, problem: string, fix: string): RestoreAssessment => {
    refusals.push({ check, problem, fix });
    return { refusals };
  };
  const { latest, silent, highestEpoch } = sight;
  const { time, to, residency, expect_epoch } = request;
  const reports = reportsOf(sight.answers);
  const primary = currentPrimary(reports);
  const unfinished = latest && !isOver(latest) ? latest : undefined;
  const again: Operation | undefined = unfinished?.restored_to === time ? unfinished : undefined;

  const named = reports.filter(({ node }) => !to || node === to || regionOfNode(node) === to);
  const able = named.filter(({ backups }) => backups);
  const target =
    able.find(({ node }) => node === again?.to) ?? able.find((one) => one === primary) ?? able[0];
  if (!target) {
    return named.length > 0
      ? refuse(
          'backups',
          'no backup repository is configured',
          'See docs/operations.md#backups-of-postgresql.',
        )
      : refuse('target', 'no keeper answers there', 'Choose another with --to.');
  }
  const resumes = again?.to === target.node ? again : undefined;

  if (residency && regionOfNode(target.node) !== residency)
    refuse('residency', `${target.node} is outside the residency`, `Use --to ${residency}.`);
  if (Date.parse(time) > nowMs) refuse('time', `${time} is in the future`, 'Check its zone.');
  const epoch = resumes?.from_epoch ?? highestEpoch;
  if (epoch !== (expect_epoch ?? epoch))
    refuse('epoch', `the epoch is ${epoch}, not ${expect_epoch}`, 'The primary has moved since.');
  if (unfinished && unfinished.kind !== 'failover')
    refuse('operation', `a ${unfinished.kind} is under way`, 'Wait for it to end.');

  const accountedFor =
    resumes ?? (primary?.server?.term?.epoch === highestEpoch && !primary.closed_reason);
  const attested = accountedFor ? [] : silent;
  if (attested.length > 0 && !request.attest_isolated) {
    refuse(
      'isolation',
      `${attested.join(' and ')} may still be taking writes, and no keeper there can say`,
      'Make sure that it is off, or cut off from every client; then add --attest-isolated.',
    );
  }
  const why = `every change after ${time} is undone`;
  if (!request.accept_data_loss) refuse('data_loss', why, 'Add --accept-data-loss.');

  const others = reports.filter((report) => report !== target);
  const seconds = Math.max(0, Math.ceil((nowMs - Date.parse(time)) / 1_000));
  const plan: FailoverPlan = {
    target: target.node,
    promotes: false,
    isolate: others.filter(({ data }) => data?.role === 'primary').map(({ node }) => node),
    attested,
    standbys: [],
    followers: [],
    loss: { kind: 'estimate', why, seconds },
    resumes,
    restores: {
      detach: others.filter(({ server }) => server?.in_recovery).map(({ node }) => node),
    },
  };
  return { plan, refusals };
}

/** The highest timeline that a node is known to have used. */
export function highestTimeline({ answers }: Sight): number {
  return Math.max(0, ...reportsOf(answers).map(({ data }) => data?.timeline ?? 0));
}

export function timelineToPass(sight: Sight): number {
  return highestTimeline(sight) + (sight.silent.length > 0 ? UNSEEN_TIMELINES : 0);
}

export function describeRestore(plan: FailoverPlan, time: string, backup: string): string[] {
  const { target, isolate, attested, resumes } = plan;
  return [
    resumes
      ? `Resume restore ${resumes.id}; what is done is not done again.`
      : `On ${target}, beside its data, recover ${backup} to ${time}. If that fails, nothing changes.`,
    isolate.length > 0 && `Have its keeper shut off ${isolate.join(' and ')}.`,
    attested.length > 0 && `Take your word that ${attested.join(' and ')} cannot take writes.`,
    `Save a copy of the data of ${target}, and put the recovered data in its place.`,
    'Raise the epoch, advance sequences, verify, and only then open it to writes.',
    'Confirm commits with no standby until the other nodes have rejoined.',
  ].filter((action) => typeof action === 'string');
}
