import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { formatPath, validate } from '../input/explain.ts';
import { topologySchema, type Topology } from './topology.ts';

const MAX_BYTES = 4 * 1024 * 1024;

/** `PROBECTL_TOPOLOGY_FILE`: a path, which parses to the topology in that JSON file. */
export const topologyFileSchema = z.string().transform((path, context): Topology => {
  const refuse = (...messages: string[]): never => {
    for (const message of messages) context.addIssue({ code: 'custom', message });
    return z.NEVER;
  };
  let document: unknown;
  try {
    if (statSync(path).size > MAX_BYTES) return refuse('names a file over the limit of 4 MiB');
    document = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    return refuse(`must name a readable JSON file (${(error as Error).message})`);
  }
  const checked = validate(topologySchema, document);
  if (checked.ok) return checked.value;
  return refuse(
    ...checked.problems.map((p) => `has a mistake: ${formatPath(p.path)} ${p.message}`),
  );
});
