import {
  currentPrimary,
  lsnToBytes,
  needsRemovedWal,
  reportsOf,
  type KeeperAnswer,
  type KeeperData,
  type KeeperReport,
  type KeeperServer,
} from '@probectl/contracts';
import { continues } from '../plan/term.ts';

export type RejoinPlan =
  | { readonly kind: 'stay' }
  | { readonly kind: 'detach' }
  | { readonly kind: 'save' }
  | { readonly kind: 'follow'; readonly upstream: string }
  | { readonly kind: 'rewind'; readonly upstream: string }
  | { readonly kind: 'clone'; readonly upstream: string; readonly why: string }
  | { readonly kind: 'stuck'; readonly why: string };

export interface RejoinSnapshot {
  readonly node: string;
  readonly data: KeeperData;
  readonly server: KeeperServer;
  readonly upstream: string | undefined;
  readonly highestEpoch: number;
  /** Terms that this keeper knows to have ended in a switchover. */
  readonly handedOver: readonly string[];
  /** An operator has told it to rejoin; then, its data has been saved. */
  readonly approval?: 'approved' | 'saved';
  /** The epoch of an operation whose outcome this node awaits. A later epoch is one. */
  readonly staysPutAt: number | undefined;
  readonly peers: readonly KeeperAnswer[];
}

const STAY: RejoinPlan = { kind: 'stay' };

/**
 * The one way back for any node: follow, else rewind, else clone. A node keeps its upstream, dead or
 * alive, until a primary exists whose term descends from its own. The invariant: WAL that the primary
 * lacks is discarded only if its term ended in a switchover, for then none of it was acknowledged, or
 * once an operator has asked for it and a copy is saved.
 */
export function planRejoin(snapshot: RejoinSnapshot): RejoinPlan {
  const { data, server, upstream, highestEpoch, staysPutAt } = snapshot;
  const copies = reportsOf(snapshot.peers).filter(
    (peer) => peer.data?.system_id === data.system_id,
  );
  const primary = currentPrimary(copies);
  const term = primary?.server?.term;
  if (!primary || !term || term.epoch < highestEpoch || term.epoch <= (staysPutAt ?? 0))
    return STAY;
  if (server.term && !continues(term, server.term)) return STAY;

  const handedOver = [...snapshot.handedOver, ...copies.flatMap((peer) => peer.handed_over)];
  const discard = (): RejoinPlan | undefined => {
    if (snapshot.approval === 'saved' || handedOver.includes(server.term?.id ?? ''))
      return replace(snapshot, primary);
    return snapshot.approval && { kind: 'save' };
  };
  if (data.role === 'primary') return (server.term?.id !== term.id && discard()) || STAY;

  const fork = forkOf(snapshot, primary);
  const astray = onAnotherBranch(data, primary) || onAbandonedTimeline(server, primary);
  if (primary.node === upstream && server.streaming && !astray) return STAY;
  // Judged before it follows: a standby that is past the fork would confirm commits that it lacks.
  if (astray || (fork !== undefined && lsnToBytes(server.lsn ?? '0/0') > fork)) {
    const why = `it holds WAL that ${primary.node} lacks; \`probectl cluster rejoin ${snapshot.node}\` saves that and rewinds it`;
    return discard() ?? { kind: 'stuck', why };
  }
  if (primary.node !== upstream) {
    // Its old upstream could yet take it past the fork.
    if (fork !== undefined && server.streaming) return { kind: 'detach' };
    const replaying = fork !== undefined && upstream !== undefined && !server.received_lsn;
    return replaying ? STAY : { kind: 'follow', upstream: primary.node };
  }
  const sameLine = fork !== undefined || primary.data?.timeline === data.timeline;
  return sameLine && needsRemovedWal(server, primary)
    ? {
        kind: 'clone',
        upstream: primary.node,
        why: 'it no longer has the WAL that this standby needs',
      }
    : STAY;
}

/** Whether its history has a promotion that the primary's lacks. Their timelines may even share a number. */
function onAnotherBranch({ forks }: KeeperData, primary: KeeperReport): boolean {
  const theirs = primary.data?.forks ?? [];
  const oldest = theirs[0]?.timeline ?? 0;
  return forks.some(
    ({ timeline, lsn }) =>
      timeline >= oldest && !theirs.some((fork) => fork.timeline === timeline && fork.lsn === lsn),
  );
}

/** As after a restore. Its own forks may not show it: trying to stream fetches the primary's history. */
function onAbandonedTimeline({ term }: KeeperServer, { data }: KeeperReport): boolean {
  const line = data?.forks.map(({ timeline }) => timeline) ?? [];
  if (!term || !data || line[0] === undefined) return false;
  return term.timeline > line[0] && term.timeline < data.timeline && !line.includes(term.timeline);
}

/** Where the primary's history leaves the timeline of this node's term, if it does. */
function forkOf({ server }: RejoinSnapshot, primary: KeeperReport): bigint | undefined {
  const fork = primary.data?.forks.find(({ timeline }) => timeline === server.term?.timeline);
  return fork && lsnToBytes(fork.lsn);
}

function replace(snapshot: RejoinSnapshot, primary: KeeperReport): RejoinPlan {
  const upstream = primary.node;
  // The slot keeps the WAL that the node will need once it is ready.
  if (!primary.server?.slots.some(({ node, lost }) => node === snapshot.node && !lost)) return STAY;
  const fork = forkOf(snapshot, primary);
  // pg_rewind takes two primaries on one timeline for agreement.
  if (fork === undefined || onAnotherBranch(snapshot.data, primary))
    return { kind: 'clone', upstream, why: 'their timelines show no fork to rewind to' };
  return fork < lsnToBytes(primary.server.oldest_lsn ?? '0/0')
    ? { kind: 'clone', upstream, why: 'it no longer has the WAL from where they parted' }
    : { kind: 'rewind', upstream };
}
