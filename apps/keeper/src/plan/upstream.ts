import {
  currentPrimary,
  lsnToBytes,
  reportsOf,
  type KeeperAnswer,
  type KeeperData,
  type KeeperServer,
} from '@probectl/contracts';
import { continues } from './term.ts';

export type StandbyPlan =
  | { readonly kind: 'stay' }
  | { readonly kind: 'follow'; readonly upstream: string }
  | { readonly kind: 'clone'; readonly upstream: string };

/** A standby keeps its upstream, dead or alive, until a primary exists whose term descends from its own. */
export function planStandby(snapshot: {
  readonly data: KeeperData;
  readonly server: KeeperServer;
  readonly upstream: string | undefined;
  readonly peers: readonly KeeperAnswer[];
}): StandbyPlan {
  const { data, server, upstream, peers } = snapshot;
  const primary = currentPrimary(
    reportsOf(peers).filter((r) => r.data?.system_id === data.system_id),
  );
  if (!primary?.server?.term) return { kind: 'stay' };

  if (primary.node !== upstream) {
    const descends = server.term && continues(primary.server.term, server.term);
    return descends || !upstream ? { kind: 'follow', upstream: primary.node } : { kind: 'stay' };
  }
  // On one timeline, and behind the primary's oldest WAL, this copy holds nothing the primary lacks.
  const stranded =
    primary.data?.timeline === data.timeline && needsRemovedWal(server, primary.server);
  return stranded ? { kind: 'clone', upstream } : { kind: 'stay' };
}

/** A standby has no received position until it has replayed all its own WAL and asked for more. */
function needsRemovedWal(standby: KeeperServer, primary: KeeperServer): boolean {
  if (!standby.received_lsn || !standby.lsn || standby.streaming || !primary.oldest_lsn)
    return false;
  const oldest = lsnToBytes(primary.oldest_lsn);
  return lsnToBytes(standby.received_lsn) < oldest && lsnToBytes(standby.lsn) < oldest;
}
