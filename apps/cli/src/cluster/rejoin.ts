import { setTimeout as sleep } from 'node:timers/promises';
import { rejoinReplySchema, type RejoinReply, type RejoinRequest } from '@probectl/contracts/core';
import type { Client } from '../client/client.ts';
import { connectToAdmin } from '../client/connect.ts';
import { CommandError, EXIT } from '../command/failure.ts';
import { note, report } from '../terminal/output.ts';
import { oneLine, type Line } from '../terminal/text.ts';
import { asksFirst, confirm, operatorName } from '../command/operator.ts';
import { readClusterStatus } from './read-status.ts';
import { oneShardOf, readScope, type Scope, type ScopeOptions } from './scope.ts';

const POLL_MS = 500;
/** How long to watch with no change: nodes at work, and nodes that do not answer. */
const PATIENCE_MS = { working: 120_000, unreachable: 15_000, durability: 15_000 };

export async function rejoin(
  target: string,
  options: ScopeOptions & { readonly yes?: boolean },
): Promise<void> {
  const scope = readScope(options);
  const place = target.trim().toLowerCase();
  const admin = await connectToAdmin();
  const names = scope.shard ? [] : await shardsAt(admin, place);
  const bodies = (
    names.length > 0 ? names.map((shard): Scope => ({ ...scope, shard })) : [scope]
  ).map((one) => ({ ...oneShardOf(one), target: place, requested_by: operatorName() }));
  if (asksFirst(options))
    await confirm(
      `Make ${oneLine(target)} follow the primary, first saving a copy of whatever only it has?`,
    );

  // Each shard goes at its own pace, and one that fails stops no other.
  const outcomes = await Promise.allSettled(bodies.map((body) => follow(admin.afresh(), body)));
  const replies = outcomes.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));
  const errors = outcomes.flatMap((one, index) =>
    one.status === 'rejected' ? [{ shard: names[index], error: one.reason as unknown }] : [],
  );
  if (bodies.length === 1 && errors[0]) throw errors[0].error;
  if (bodies.length === 1) return report(replies[0] ?? {}, () => replies.flatMap(replyLines));
  const lines = replies.flatMap((reply) => [`Shard ${reply.shard}`, ...replyLines(reply)]);
  if (errors.length === 0) return report({ shards: replies }, () => lines);
  note(...lines);
  const unknown = errors.every(
    ({ error }) => error instanceof CommandError && error.exitCode === EXIT.unknown,
  );
  throw new CommandError(
    unknown ? EXIT.unknown : EXIT.failed,
    'rejoin_unfinished',
    errors.map(({ shard, error }) => `Shard ${shard}: ${(error as Error).message}`).join('\n'),
    { shards: replies, unfinished: errors.map(({ shard }) => shard) },
  );
}

/** The shards that have a node at `place`, a region or a node. */
async function shardsAt(admin: Client, place: string): Promise<string[]> {
  const { shards, elsewhere = [] } = await readClusterStatus(admin);
  return [
    ...shards.filter(({ nodes }) =>
      nodes.some(({ name, region }) => [name, region].includes(place)),
    ),
    ...elsewhere.filter(({ regions }) => regions.includes(place)),
  ].map(({ name }) => name);
}

async function follow(client: Client, body: RejoinRequest): Promise<RejoinReply> {
  let admin = client;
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
  requireStreaming(reply);
  return reply;
}

function patienceMs({ nodes, degraded }: RejoinReply): number {
  if (nodes.some(({ state }) => state === 'working')) return PATIENCE_MS.working;
  if (nodes.some(({ state }) => state === 'unreachable')) return PATIENCE_MS.unreachable;
  return degraded && nodes.some(({ state }) => state === 'streaming') ? PATIENCE_MS.durability : 0;
}

function savedLines({ nodes }: RejoinReply): string[] {
  return nodes.flatMap(({ node, saved_to }) =>
    saved_to ? [oneLine(`What only ${node} had is saved on its host, in ${saved_to}`)] : [],
  );
}

function requireStreaming(reply: RejoinReply): void {
  const { nodes } = reply;
  const left = nodes.filter(({ state }) => state !== 'streaming');
  if (left.length > 0) {
    const refused = left.some(({ state }) => state === 'refused');
    const lines = left.map(({ node, detail }) => oneLine(`${node} has not rejoined: ${detail}`));
    throw new CommandError(
      refused ? EXIT.failed : EXIT.unknown,
      refused ? 'rejoin_refused' : 'rejoin_unfinished',
      [...lines, ...savedLines(reply)].join('\n'),
      reply,
    );
  }
}

function replyLines(reply: RejoinReply): Line[] {
  const { nodes, primary, degraded } = reply;
  return [
    oneLine(
      `Following ${primary}: ${nodes.map(({ node }) => node).join(', ') || 'no other node there'}.`,
    ),
    ...savedLines(reply),
    degraded ? 'Durability is still degraded.' : 'Durability is as configured.',
  ];
}
