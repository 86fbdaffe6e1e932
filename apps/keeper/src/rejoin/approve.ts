import { currentPrimary, reportsOf, type NodeRejoin } from '@probectl/contracts';
import type { ManagedNode } from '../node/managed-node.ts';
import { continues } from '../plan/term.ts';

/** An operator's `rejoin`: lets this node give up what only it has, once that is saved. Says how far it is. */
export async function approveRejoin(node: ManagedNode, signal: AbortSignal): Promise<NodeRejoin> {
  const { record, config } = node;
  const [peers, own] = await Promise.all([node.peers.ask(signal), node.report()]);
  const answer = (state: NodeRejoin['state'], detail?: string): NodeRejoin => ({
    node: config.node,
    state,
    detail,
    saved_to: record.current.savedTo,
  });

  const primary = currentPrimary([...reportsOf(peers), own]);
  const term = primary?.server?.term;
  if (primary === own) return answer('refused', 'it is the primary');
  if (!primary || !term) return answer('unreachable', 'it cannot see a primary to follow');
  if (own.data && own.data.system_id !== primary.data?.system_id)
    return answer('refused', 'it holds another database');
  if (own.server?.term && !continues(term, own.server.term)) {
    return answer(
      'refused',
      `its term conflicts with that of ${primary.node}; choose one with \`probectl cluster failover\``,
    );
  }
  const link = primary.server?.standbys.find((standby) => standby.node === config.node);
  if (link?.state === 'streaming' && own.phase === 'running' && own.server?.term?.id === term.id)
    return answer('streaming');

  if (!record.current.rejoin && !own.server?.streaming) {
    record.update({ rejoin: 'approved', savedTo: undefined });
    node.wake();
  }
  return answer(
    'working',
    [own.phase === 'running' ? 'catching up' : own.phase, own.detail].filter(Boolean).join(': '),
  );
}
