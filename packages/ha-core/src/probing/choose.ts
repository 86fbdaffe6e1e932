/** Which node to use, from what each last said. */
import type { Refusal } from '../errors.ts';
import type { NodeState } from '../fence/node-state.ts';
import type { Role, Verdict } from '../fence/verdict.ts';

/** A replica this far behind the writer is passed over, so that hot paths still see changes. */
const MAX_REPLICA_LAG_SECONDS = 3;

export interface Candidate {
  /** Named in the writer URL. */
  readonly listedAsWriter: boolean;
  /** Named in the read URL. */
  readonly local: boolean;
  readonly state: NodeState | undefined;
  readonly verdict: Verdict;
  /** A call has just failed or stalled there, and no probe has cleared it since. */
  readonly suspect: boolean;
}

/** With no writer among the hosts, a stale one says most about why, then one that is not answering. */
const MOST_TELLING: readonly Role[] = ['writer', 'stale', 'unknown', 'reader'];

/** The node that stands for "the writer", and why it cannot be written to, if it cannot. */
export function chooseWriter<N extends Candidate>(
  nodes: readonly N[],
): { node: N | undefined; refusal: Refusal | undefined } {
  const order = (node: N): number => MOST_TELLING.indexOf(node.verdict.role);
  const listed = nodes.filter((node) => node.listedAsWriter).sort((a, b) => order(a) - order(b));
  const [node] = listed;
  const rival = listed.some(
    (other) => other.verdict.role === 'writer' && other.state?.server !== node?.state?.server,
  );
  return { node, refusal: rival ? 'two_primaries' : node ? node.verdict.refusal : 'unreachable' };
}

/** The nodes that can serve a read, best first. Even a stale primary is better than no answer. */
export function rankReaders<N extends Candidate>(
  nodes: readonly N[],
  prefer: 'writer' | 'replica',
): N[] {
  const readable = nodes.filter((node) => node.state && node.verdict.refusal !== 'wrong_shard');
  const leastLag = Math.min(...readable.map((node) => node.state?.lagSeconds ?? Infinity));
  // Once the primary has drained, its successor has every write, and is where the next will be.
  const drained = nodes.find(
    ({ verdict }) => verdict.role === 'writer' && verdict.refusal === 'switching',
  );
  const keys = (node: N): number[] => {
    const behind = (node.state?.lagSeconds ?? 0) > leastLag + MAX_REPLICA_LAG_SECONDS;
    const writer = drained?.state?.switchingTo
      ? node.state?.name === drained.state.switchingTo
      : node.verdict.role === 'writer';
    return [
      Number(node.suspect),
      Number(node.verdict.role === 'stale'),
      -(node.state?.term.epoch ?? 0),
      Number(behind && !writer),
      Number(prefer === 'writer' ? !writer : !node.local),
      Number(!writer && !node.local),
    ];
  };
  return readable
    .map((node) => ({ node, keys: keys(node) }))
    .sort((a, b) => a.keys.map((key, index) => key - (b.keys[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ node }) => node);
}

/**
 * Where no keeper manages the shard, the node that someone else has made the primary, if its epoch
 * has yet to be raised. Never while another listed host still is the primary.
 */
export function chooseMovedEndpoint<N extends Candidate>(nodes: readonly N[]): N | undefined {
  const primaries = nodes.filter(
    ({ listedAsWriter, verdict }) =>
      listedAsWriter && (verdict.role === 'writer' || verdict.refusal === 'unrecorded_timeline'),
  );
  const [node] = primaries;
  const state = node?.state;
  if (primaries.length !== 1 || !state || state.managed || state.mode !== 'open') return undefined;
  return (state.timeline ?? 0) > state.recordedTimeline || !state.recordedSystem ? node : undefined;
}
