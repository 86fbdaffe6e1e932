import { setTimeout as sleep } from 'node:timers/promises';
import { rejoinReplySchema, type RejoinReply } from '@probectl/contracts';
import { connectToAdmin } from '../client/connect.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { asksFirst, confirm, operatorName } from './operator.ts';
import { oneShardOf, readScope, type ScopeOptions } from './scope.ts';

const POLL_MS = 500;
/** How long to watch with no change: nodes at work, and nodes that do not answer. */
const PATIENCE_MS = { working: 120_000, unreachable: 15_000, durability: 15_000 };

export async function rejoin(
  target: string,
  options: ScopeOptions & { readonly yes?: boolean },
): Promise<void> {
  const body = { ...oneShardOf(readScope(options)), target, requested_by: operatorName() };
  let admin = await connectToAdmin();
  if (asksFirst(options))
    await confirm(
      `Make ${oneLine(target)} follow the primary, first saving a copy of whatever only it has?`,
    );
  const send = (): Promise<RejoinReply> =>
    admin.request('POST', '/v1/cluster/rejoin', rejoinReplySchema, { body, readOnly: true });

  const shown = new Map<string, string>();
  let reply = await send();
  for (let changedAtMs = performance.now(); ; await sleep(POLL_MS)) {
    for (const { node, state, detail = state } of reply.nodes) {
      if (shown.get(node) === detail) continue;
      shown.set(node, detail);
      changedAtMs = performance.now();
      note(oneLine(`  ${node}: ${detail}`));
    }
    if (performance.now() - changedAtMs >= patienceMs(reply)) break;
    reply = await send().catch(() => ((admin = admin.afresh()), reply));
  }
  conclude(reply);
}

function patienceMs({ nodes, degraded }: RejoinReply): number {
  if (nodes.some(({ state }) => state === 'working')) return PATIENCE_MS.working;
  if (nodes.some(({ state }) => state === 'unreachable')) return PATIENCE_MS.unreachable;
  return degraded && nodes.some(({ state }) => state === 'streaming') ? PATIENCE_MS.durability : 0;
}

function conclude(reply: RejoinReply): void {
  const { nodes, primary, degraded } = reply;
  const saved = nodes.flatMap(({ node, saved_to }) =>
    saved_to ? [oneLine(`What only ${node} had is saved on its host, in ${saved_to}`)] : [],
  );
  const left = nodes.filter(({ state }) => state !== 'streaming');
  if (left.length > 0) {
    const refused = left.some(({ state }) => state === 'refused');
    const lines = left.map(({ node, detail }) => oneLine(`${node} has not rejoined: ${detail}`));
    throw new CommandError(
      refused ? EXIT.failed : EXIT.unknown,
      refused ? 'rejoin_refused' : 'rejoin_unfinished',
      [...lines, ...saved].join('\n'),
      reply,
    );
  }
  report(reply, () => [
    oneLine(
      `Following ${primary}: ${nodes.map(({ node }) => node).join(', ') || 'no other node there'}.`,
    ),
    ...saved,
    degraded ? 'Durability is still degraded.' : 'Durability is as configured.',
  ]);
}
