import {
  commaList,
  ConfigurationError,
  listenSchema,
  logLevelSchema,
  readEnvironment,
  replicationModeSchema,
  slugSchema,
  wholeNumber,
} from '@probectl/contracts';
import { z } from 'zod';
import type { ServiceConfig, ShardConfig } from './service-config.ts';
import { databaseUrlSchema, natsUrlSchema } from './urls.ts';

export type Environment = Record<string, string | undefined>;

export interface ConfigurationRules<S extends z.ZodType> {
  /** The port on 127.0.0.1 that it takes when `PROBECTL_LISTEN` is unset. */
  readonly defaultPort: number;
  /** The service's own variables, as in `z.object({ PROBECTL_DATA_DIR: z.string() })`. */
  readonly environment: S;
  /** Default: required. */
  readonly nats?: 'required' | 'optional';
}

const MAIN_SHARD = 'main';
const DEFAULT_ASYNC_RPO_SECONDS = 5;

const lowerCase = z.string().toLowerCase();
const secondsSchema = z
  .string()
  .regex(/^\d{1,7}(\.\d{1,3})?$/, 'must be a number of seconds with no unit, such as 60')
  .transform(Number);
const slugsSchema = commaList(slugSchema).refine(
  (slugs) => new Set(slugs).size === slugs.length,
  'names something twice; remove one',
);
const slotPrefixSchema = z
  .string()
  .regex(/^[a-z0-9_]{1,48}$/, 'must be at most 48 lower-case letters, digits and "_"');

/** Reads each variable by itself, so that a wrong one never hides a problem with another. */
class Variables {
  readonly problems: string[] = [];
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  all<T extends z.ZodType>(schema: T): z.output<T> | undefined {
    try {
      return readEnvironment(schema, this.#environment);
    } catch (error) {
      if (!(error instanceof ConfigurationError)) throw error;
      this.problems.push(...error.problems);
      return undefined;
    }
  }

  /** Undefined when the variable is wrong, or is optional and unset. */
  one<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return this.all(z.object({ [name]: schema }))?.[name];
  }
}

/** @throws ConfigurationError, listing every problem. */
export function readConfiguration<S extends z.ZodType>(
  rules: ConfigurationRules<S>,
  environment: Environment,
): { config: ServiceConfig; settings: z.output<S> } {
  const variables = new Variables(environment);
  const mode = variables.one(
    'PROBECTL_REPLICATION_MODE',
    lowerCase.pipe(replicationModeSchema).optional(),
  );
  const config: ServiceConfig = {
    ...readRegions(variables),
    listen: variables.one('PROBECTL_LISTEN', listenSchema.optional()) ?? {
      host: '127.0.0.1',
      port: rules.defaultPort,
    },
    logLevel: variables.one('PROBECTL_LOG_LEVEL', logLevelSchema) ?? 'info',
    replicationMode: mode ?? 'sync',
    rpoTargetSeconds:
      variables.one('PROBECTL_RPO_SECONDS', secondsSchema.optional()) ??
      (mode === 'async' ? DEFAULT_ASYNC_RPO_SECONDS : 0),
    rtoTargetSeconds: variables.one('PROBECTL_RTO_SECONDS', secondsSchema.optional()) ?? 60,
    fenceMode:
      variables.one(
        'PROBECTL_FENCE_MODE',
        lowerCase.pipe(z.enum(['follow', 'pinned'])).optional(),
      ) ?? 'follow',
    drPrefixes: variables.one(
      'PROBECTL_REPLICATION_SLOT_PREFIX',
      commaList(slotPrefixSchema).optional(),
    ) ?? ['probectl_dr'],
    tuning: readTuning(variables),
    shards: readShards(variables),
    nats: variables.one(
      'PROBECTL_NATS_URL',
      rules.nats === 'optional' ? natsUrlSchema.optional() : natsUrlSchema,
    ),
  };
  const settings = variables.all(rules.environment);
  if (variables.problems.length > 0) throw new ConfigurationError(variables.problems);
  return { config, settings: settings as z.output<S> };
}

function readRegions(
  variables: Variables,
): Pick<ServiceConfig, 'region' | 'regions' | 'residency'> {
  const region = variables.one('PROBECTL_REGION', slugSchema);
  const regions = variables.one(
    'PROBECTL_REGIONS',
    region ? slugsSchema.default([region]) : slugsSchema.optional(),
  );
  const residency = variables.one('PROBECTL_RESIDENCY', slugSchema.optional());
  if (regions && region && !regions.includes(region)) {
    variables.problems.push('PROBECTL_REGIONS must include PROBECTL_REGION; add it');
  }
  if (regions && residency && !regions.includes(residency)) {
    variables.problems.push('PROBECTL_RESIDENCY must be one of PROBECTL_REGIONS');
  }
  return { region: region ?? '', regions: regions ?? [], residency };
}

function readTuning(variables: Variables): ServiceConfig['tuning'] {
  const count = (name: string, most: number): number | undefined =>
    variables.one(name, wholeNumber(1, most).optional());
  return {
    poolSize: count('PROBECTL_DATABASE_POOL_SIZE', 1_000) ?? 10,
    bufferRequests: count('PROBECTL_BUFFER_REQUESTS', 1_000_000) ?? 1_000,
    bufferBytes: (count('PROBECTL_BUFFER_MIB', 65_536) ?? 64) * 1024 * 1024,
    bufferTimeoutMs: (count('PROBECTL_BUFFER_SECONDS', 300) ?? 10) * 1_000,
  };
}

function readShards(variables: Variables): ShardConfig[] {
  const names = variables.one('PROBECTL_SHARDS', slugsSchema.optional()) ?? [MAIN_SHARD];
  if (!names.includes(MAIN_SHARD)) {
    variables.problems.push(`PROBECTL_SHARDS must include ${MAIN_SHARD}; add it`);
  }
  return [...new Set([MAIN_SHARD, ...names])].map((name) => {
    const prefix =
      name === MAIN_SHARD
        ? 'PROBECTL_DATABASE'
        : `PROBECTL_SHARD_${name.toUpperCase().replaceAll('-', '_')}_DATABASE`;
    return {
      name,
      url: variables.one(`${prefix}_URL`, databaseUrlSchema) ?? '',
      readUrl: variables.one(`${prefix}_READ_URL`, databaseUrlSchema.optional()),
      directUrl: variables.one(`${prefix}_DIRECT_URL`, databaseUrlSchema.optional()),
    };
  });
}
