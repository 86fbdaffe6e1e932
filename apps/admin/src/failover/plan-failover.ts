import {
  byAge,
  isOver,
  lsnToBytes,
  needsRemovedWal,
  regionOfNode,
  reportsOf,
  synchronousPeers,
  type FailedCheck,
  type FailoverRequest,
  type Loss,
  type Operation,
  type TopologyShard,
} from '@probectl/contracts';
import { covers } from '@probectl/ha-core';
import { estimateLoss } from './estimate-loss.ts';
import { asTerm, termsBeyond, whyNotWritable, type Seen, type Sight } from './sight.ts';

export interface FailoverPlan {
  readonly target: string;
  /** False where the target is a primary already, and carries on. */
  readonly promotes: boolean;
  /** Primaries whose keepers will shut them off. */
  readonly isolate: readonly string[];
  /** Nodes that may be primaries, for which only the operator can vouch. */
  readonly attested: readonly string[];
  /** Standbys, the target aside, that are detached and compared. */
  readonly standbys: readonly string[];
  /** Those of them that are attached to it. The others need WAL that it no longer has. */
  readonly followers: readonly string[];
  /** Those followers that will confirm its commits. */
  readonly confirming?: readonly string[];
  readonly loss: Loss;
  /** The unfinished failover that this one continues. */
  readonly resumes?: Operation;
  /** Makes it a restore: these standbys are detached, and the target installs its staged data. */
  readonly restores?: { readonly detach: readonly string[] };
}

export interface FailoverAssessment {
  readonly plan?: FailoverPlan;
  /** Unless this is empty, nothing may be done. */
  readonly refusals: FailedCheck[];
}

/** Decides a failover from what can be seen. It changes nothing, and gives the same answer to a dry run. */
export function planFailover(
  shard: TopologyShard,
  sight: Sight,
  request: FailoverRequest & { residency?: string },
): FailoverAssessment {
  const refusals: FailedCheck[] = [];
  const refuse = (check: string, problem: string, fix: string): FailoverAssessment => {
    refusals.push({ check, problem, fix });
    return { refusals };
  };
  const { seen } = sight;
  const named = seen.filter(({ node }) => node === request.to || regionOfNode(node) === request.to);
  const unfinished = unfinishedFailover(sight);
  // Nothing is promoted before the decision, so until then another target may be named.
  const resumed = seen.find(
    (node) =>
      node.node === unfinished?.to && (unfinished.state === 'decided' || named.includes(node)),
  );
  const target = resumed ?? named[0];
  if (!target)
    return refuse(
      'target',
      `PostgreSQL answers on no node of ${request.to}`,
      'Choose another with --to.',
    );
  if (!named.includes(target)) {
    return refuse(
      'operation',
      `a failover to ${target.node} is unfinished`,
      `Finish it with --to ${target.node}.`,
    );
  }
  if (request.residency && regionOfNode(target.node) !== request.residency) {
    return refuse(
      'residency',
      `${target.node} is outside the residency, ${request.residency}`,
      `Choose a node in ${request.residency}.`,
    );
  }

  const expected = resumed ? unfinished?.from_epoch : sight.highestEpoch;
  if (request.expect_epoch !== undefined && request.expect_epoch !== expected) {
    refuse(
      'epoch',
      `the epoch is ${expected}, not ${request.expect_epoch}`,
      'Someone has moved the primary since you looked.',
    );
  }
  const healthy = seen.find((node) => isHealthy(sight, node));
  if (healthy && !resumed) {
    const fix =
      healthy === target
        ? 'There is nothing to fail over from.'
        : `Move it with \`probectl cluster switchover --to ${request.to}\`.`;
    return refuse('healthy', `the primary, ${healthy.node}, is healthy`, fix);
  }

  const standbys = seen.filter(
    (node) =>
      node !== target && !node.isPrimary && onOneLine(node, target) && !isPastFork(node, target),
  );
  const source = target.isPrimary
    ? target
    : (seen.find((node) => node === target || standbys.includes(node)) ?? target);
  // Each failed attempt of such a standby shows as streaming for a moment, so attaching would not tell.
  const followers = standbys
    .filter(({ server }) => !needsRemovedWal(server, target.report))
    .map(({ node }) => node);
  const plan: FailoverPlan = {
    target: target.node,
    promotes: !target.isPrimary,
    isolate: reportsOf(sight.answers).flatMap(({ node, data }) =>
      data?.role === 'primary' && node !== target.node ? [node] : [],
    ),
    attested: mayBePrimary(sight, target, resumed ? unfinished : undefined),
    standbys: standbys.map(({ node }) => node),
    followers,
    confirming: confirmingOf(shard, target.node, followers),
    loss: (resumed && target.isPrimary && unfinished?.loss) || estimateLoss(shard, sight, source),
    resumes: resumed && unfinished,
  };
  if (plan.attested.length > 0 && !request.attest_isolated) {
    refuse(
      'isolation',
      `${plan.attested.join(' and ')} may still be taking writes, and no keeper there can say`,
      'Make sure that it is off, or cut off from every client; then add --attest-isolated.',
    );
  }
  const accepted = request.accept_data_loss || plan.resumes?.loss?.kind === plan.loss.kind;
  if (plan.loss.kind !== 'none' && !accepted) {
    refuse(
      'data_loss',
      `acknowledged writes may be lost: ${plan.loss.why}`,
      'Wait for what is missing to return, or add --accept-data-loss.',
    );
  }
  return { plan, refusals };
}

export function describePlan(shard: TopologyShard, plan: FailoverPlan): string[] {
  const { target, promotes, isolate, attested, followers, resumes } = plan;
  const usual = synchronousPeers(shard, target);
  const degraded = usual.length > 0 && !usual.some((name) => followers.includes(name));
  return [
    resumes && `Resume failover ${resumes.id}; what is done is not done again.`,
    isolate.length > 0 && `Have its keeper shut off ${isolate.join(' and ')}.`,
    attested.length > 0 && `Take your word that ${attested.join(' and ')} cannot take writes.`,
    promotes
      ? `Promote ${target}, once it has all that any survivor has.`
      : `Carry on with ${target} as the primary.`,
    followers.length > 0 && `Attach ${followers.join(' and ')} to it.`,
    degraded &&
      `Confirm commits with ${followers.join(' or ') || 'no standby'} until ${usual.join(' or ')} has caught up.`,
    'Raise the epoch, advance sequences, verify, and only then open it to writes.',
  ].filter((action) => typeof action === 'string');
}

/** Two of one age each hold some keepers and can never finish, so a third takes their place. */
function unfinishedFailover({ latest, answers }: Sight): Operation | undefined {
  if (latest?.kind !== 'failover' || latest.restored_to || isOver(latest)) return undefined;
  const contested = reportsOf(answers).some(
    ({ operation }) => operation && operation.id !== latest.id && byAge(operation, latest) >= 0,
  );
  return contested ? undefined : latest;
}

function confirmingOf(
  shard: TopologyShard,
  target: string,
  standbys: readonly string[],
): readonly string[] {
  const usual = synchronousPeers(shard, target);
  const present = usual.filter((name) => standbys.includes(name));
  return usual.length === 0 || present.length > 0 ? present : standbys;
}

/** Such a standby cannot follow, yet would report a position that confirms commits. */
function isPastFork({ term, server }: Seen, target: Seen): boolean {
  const fork = target.report.data?.forks.find(({ timeline }) => timeline === term.timeline);
  return (
    term.epoch < target.term.epoch &&
    fork !== undefined &&
    lsnToBytes(server.lsn ?? '0/0') > lsnToBytes(fork.lsn)
  );
}

function isHealthy(sight: Sight, node: Seen): boolean {
  const current = node.term.epoch === sight.highestEpoch && termsBeyond(sight, node).length === 0;
  return node.isPrimary && current && !whyNotWritable(node.report);
}

function onOneLine(one: Seen, other: Seen): boolean {
  const [a, b] = [asTerm(one.term), asTerm(other.term)];
  return covers(b, a) || (covers(a, b) && !other.isPrimary);
}

/** Silence proves nothing, so every silent node that could be a primary needs the operator's word. */
function mayBePrimary(sight: Sight, target: Seen, resumes: Operation | undefined): string[] {
  const { silent, lastPrimary, latest, highestEpoch } = sight;
  if (resumes?.isolation === 'attested') return [];
  // Held closed by its keeper, it was away, and any of them may have been promoted meanwhile. Promoted
  // by hand, it no longer says whom it followed.
  const lostTrack =
    target.isPrimary &&
    !resumes &&
    (target.report.closed_reason !== undefined ||
      target.term.timeline !== target.report.data?.timeline);
  if (lostTrack || !lastPrimary || highestEpoch > (sight.seen[0]?.term.epoch ?? 0))
    return [...silent];
  const beingPromoted = latest?.state === 'decided' ? latest.to : undefined;
  return silent.filter((name) => name === lastPrimary || name === beingPromoted);
}
