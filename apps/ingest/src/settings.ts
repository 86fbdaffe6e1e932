import { duration, durationMs, wholeNumber } from '@probectl/contracts';
import { z } from 'zod';

const MIB = 1024 * 1024;

/** Ingest's own settings. A class, so that it can be injected by type. */
export abstract class Settings {
  abstract readonly dataDir: string;
  abstract readonly retentionMs: number;
  abstract readonly streamMaxBytes: number;
  abstract readonly streamReplicas: number;
  abstract readonly agentRequestsPerSecond: number;
}

export const settingsSchema = z
  .object({
    PROBECTL_DATA_DIR: z.string(),
    PROBECTL_CLICKHOUSE_URL: z
      .never('is not supported by this release; unset it to use the embedded store')
      .optional(),
    PROBECTL_RETENTION: duration('1h', '3650d').default('30d'),
    PROBECTL_STREAM_MAX_MIB: wholeNumber(1, 10_000_000).default(1_024),
    PROBECTL_STREAM_REPLICAS: wholeNumber(1, 5).default(1),
    PROBECTL_AGENT_REQUESTS_PER_SECOND: wholeNumber(1, 1_000_000).default(200),
  })
  .transform((variables): Settings => ({
    dataDir: variables.PROBECTL_DATA_DIR,
    retentionMs: durationMs(variables.PROBECTL_RETENTION),
    streamMaxBytes: variables.PROBECTL_STREAM_MAX_MIB * MIB,
    streamReplicas: variables.PROBECTL_STREAM_REPLICAS,
    agentRequestsPerSecond: variables.PROBECTL_AGENT_REQUESTS_PER_SECOND,
  }));
