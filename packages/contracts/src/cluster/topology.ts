import { z } from 'zod';
import { httpUrlSchema } from '../input/environment.ts';
import { slugSchema } from '../input/text.ts';

export const replicationModeSchema = z.enum(['sync', 'async']);
export type ReplicationMode = z.output<typeof replicationModeSchema>;

const nodeSchema = z.strictObject({
  /** `REGION/NODE`, such as `us-east/postgres-1`. */
  name: z.string().regex(/^[a-z0-9-]{1,32}\/[a-z0-9-]{1,32}$/, 'must be like us-east/postgres-1'),
  postgres: z.strictObject({ host: z.string().min(1), port: z.int().min(1).max(65_535) }),
  keeper: httpUrlSchema,
});
export type TopologyNode = z.output<typeof nodeSchema>;

const shardFields = z.strictObject({
  name: slugSchema,
  replication: replicationModeSchema.default('sync'),
  /** The one node that may create the shard. It says nothing of where the primary is now. */
  first_primary: nodeSchema.shape.name,
  nodes: z.array(nodeSchema).min(1).max(16),
});
const shardSchema = shardFields.refine(
  (shard) => shard.nodes.some((node) => node.name === shard.first_primary),
  { path: ['first_primary'], error: "must be one of the shard's nodes" },
);
export type TopologyShard = z.output<typeof shardSchema>;

/**
 * The file at `PROBECTL_TOPOLOGY_FILE`, for keepers and admins. Addresses are those at which the
 * reader's own region reaches each node, so regions may hold different copies.
 */
export const topologySchema = z
  .strictObject({ shards: z.array(shardSchema).min(1).max(256) })
  .superRefine(({ shards }, context) => {
    const seen = new Set<string>();
    const once = (name: string, path: (string | number)[]): void => {
      if (seen.has(name)) context.addIssue({ code: 'custom', path, message: 'is used twice' });
      seen.add(name);
    };
    for (const [s, shard] of shards.entries()) {
      once(shard.name, ['shards', s, 'name']);
      for (const [n, node] of shard.nodes.entries()) {
        once(node.name, ['shards', s, 'nodes', n, 'name']);
      }
    }
  });
export type Topology = z.output<typeof topologySchema>;

export function regionOfNode(name: string): string {
  return name.slice(0, name.indexOf('/'));
}

/**
 * The standbys that may confirm a commit on `node`. It follows from the topology alone, never from
 * who is up, so no failure lowers durability.
 */
export function synchronousPeers(shard: TopologyShard, node: string): string[] {
  if (shard.replication === 'async') return [];
  const peers = shard.nodes.map(({ name }) => name).filter((name) => name !== node);
  const remote = peers.filter((peer) => regionOfNode(peer) !== regionOfNode(node));
  return remote.length > 0 ? remote : peers;
}
