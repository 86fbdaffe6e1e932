import { parseHostList } from '../connections/host-list.ts';
import type { ShardOptions, Tuning } from '../options.ts';
import { DatabaseNode } from './database-node.ts';

/** One node for each endpoint in a shard's URLs. One that both name is probed once. */
export function configuredNodes({ url, readUrl }: ShardOptions, tuning: Tuning): DatabaseNode[] {
  const writers = parseHostList(url);
  const replicas = readUrl ? parseHostList(readUrl) : [];
  const endpoints = new Map([...writers, ...replicas].map((endpoint) => [endpoint.url, endpoint]));
  return [...endpoints.values()].map((endpoint) => {
    const listedAsWriter = writers.some((writer) => writer.url === endpoint.url);
    const local = replicas.some((replica) => replica.url === endpoint.url);
    const movable = listedAsWriter && writers.length === 1;
    return new DatabaseNode(endpoint, { listedAsWriter, local, movable }, tuning);
  });
}
