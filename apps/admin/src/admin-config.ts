import {
  ConfigurationError,
  secretSchema,
  topologyFileSchema,
  type Topology,
} from '@probectl/contracts';
import type { ServiceConfig } from '@probectl/service';
import { z } from 'zod';

export const adminEnvironmentSchema = z.object({
  PROBECTL_ADMIN_TOKEN: secretSchema,
  PROBECTL_TOPOLOGY_FILE: topologyFileSchema.optional(),
  PROBECTL_KEEPER_TOKEN: secretSchema.optional(),
});

export class AdminConfig {
  readonly token: string;
  /** Absent where no keeper manages PostgreSQL. */
  readonly keepers: { readonly topology: Topology; readonly token: string } | undefined;

  constructor(settings: z.output<typeof adminEnvironmentSchema>, service: ServiceConfig) {
    const { PROBECTL_TOPOLOGY_FILE: topology, PROBECTL_KEEPER_TOKEN: token } = settings;
    const problems = (topology?.shards ?? [])
      .filter(({ name }) => !service.shards.some((shard) => shard.name === name))
      .map(
        ({ name }) => `PROBECTL_SHARDS must include ${name}, which is in PROBECTL_TOPOLOGY_FILE`,
      );
    if (!topology !== !token) {
      problems.push(
        'PROBECTL_TOPOLOGY_FILE and PROBECTL_KEEPER_TOKEN go together; set both or neither',
      );
    }
    if (problems.length > 0) throw new ConfigurationError(problems);
    this.token = settings.PROBECTL_ADMIN_TOKEN;
    this.keepers = topology && token ? { topology, token } : undefined;
  }
}
