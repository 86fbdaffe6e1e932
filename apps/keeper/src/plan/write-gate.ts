import {
  highestEpochOf,
  reportsOf,
  type KeeperAnswer,
  type KeeperData,
  type KeeperReport,
  type KeeperTerm,
} from '@probectl/contracts';
import { continues } from './term.ts';

export type WriteGate =
  { readonly kind: 'open' } | { readonly kind: 'closed'; readonly reason: string };

export const GATE_AT_START: WriteGate = {
  kind: 'closed',
  reason: 'its peers have not confirmed its term yet',
};

export interface GateSnapshot {
  readonly gate: WriteGate;
  readonly data: KeeperData;
  readonly term: KeeperTerm | undefined;
  /** The highest epoch that this keeper has ever seen, on any node. */
  readonly highestEpoch: number | undefined;
  /** Every other node of the shard, all asked since this server started. */
  readonly peers: readonly KeeperAnswer[];
}

/**
 * Whether a primary takes writes. A closed one opens only when every peer shows, at once, that it
 * was not promoted meanwhile. An open one closes only on proof of a rival term, never on silence.
 */
export function planWriteGate({ gate, data, term, highestEpoch, peers }: GateSnapshot): WriteGate {
  if (!term) return gate;
  const reasons = reportsOf(peers)
    .filter((peer) => peer.data?.system_id === data.system_id)
    .flatMap((peer) => rivalTerm(term, peer) ?? []);
  if (reasons.length === 0 && (highestEpoch ?? 0) > term.epoch) {
    reasons.push(`epoch ${highestEpoch} has been seen, and this node is at ${term.epoch}`);
  }
  if (reasons.length === 0 && gate.kind === 'closed') {
    reasons.push(...peers.flatMap((peer) => doubt(data, peer) ?? []));
  }
  return reasons.length > 0 ? { kind: 'closed', reason: reasons.join('; ') } : { kind: 'open' };
}

function rivalTerm(own: KeeperTerm, peer: KeeperReport): string | undefined {
  const term = peer.server?.term;
  const epoch = highestEpochOf([peer]) ?? 0;
  if (epoch > own.epoch)
    return `${peer.node} knows of epoch ${epoch}, and this node is at ${own.epoch}`;
  if (!term || continues(own, term)) return undefined;
  return `${peer.node} is at epoch ${term.epoch} of a conflicting promotion`;
}

function doubt(own: KeeperData, peer: KeeperAnswer): string | undefined {
  if (peer.kind !== 'heard') return `${peer.node} has not confirmed its term: ${peer.why}`;
  const { data, server } = peer.report;
  if (!data) return undefined;
  if (data.system_id !== own.system_id) return `${peer.node} holds another database`;
  if (data.timeline > own.timeline) {
    return `${peer.node} is on timeline ${data.timeline}, after a promotion, and this node is on ${own.timeline}`;
  }
  // A promotion shows in the folder, so a standby's server need not be up to confirm.
  if (data.role === 'standby') return undefined;
  if (data.timeline === own.timeline) return `${peer.node} is a primary on the same timeline`;
  return server?.term ? undefined : `${peer.node} was a primary, and its term cannot be read yet`;
}
