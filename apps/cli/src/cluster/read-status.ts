import { clusterStatusSchema, type ClusterStatus } from '@probectl/contracts/core';
import type { Client } from '../client/client.ts';

/** One admin's view, with each silo elsewhere as an admin there sees it. Those that none sees stay in `elsewhere`. */
export async function readClusterStatus(admin: Client, shard?: string): Promise<ClusterStatus> {
  const ask = (client: Client, only?: string): Promise<ClusterStatus> =>
    client.get('/v1/cluster', clusterStatusSchema, { query: { shard: only } });
  const status = await ask(admin, shard);
  const { elsewhere = [] } = status;
  const answers = await Promise.allSettled(elsewhere.map(({ name }) => ask(admin.afresh(), name)));
  const silos = answers.flatMap((one) => (one.status === 'fulfilled' ? one.value.shards : []));
  const unseen = elsewhere.filter(({ name }) => !silos.some((silo) => silo.name === name));
  const halted = silos.filter((silo) => silo.unfinished_failover).map(({ name }) => name);
  const unfinished = [...(status.skew?.unfinished ?? []), ...halted];
  return {
    ...status,
    shards: [...status.shards, ...silos],
    elsewhere: unseen.length > 0 ? unseen : undefined,
    skew: halted.length > 0 ? { ...status.skew, unfinished } : status.skew,
  };
}
