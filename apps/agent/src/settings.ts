import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import { join, resolve } from 'node:path';
import {
  caFileSchema,
  commaList,
  httpUrlSchema,
  logLevelSchema,
  readEnvironment,
  wholeNumber,
} from '@probectl/contracts';
import { AddressGuard, isAddressRange, secretsFrom, type ProbeContext } from '@probectl/probes';
import { z } from 'zod';

export interface Settings {
  /** Nearest first, with no trailing slash. */
  readonly ingestUrls: readonly string[];
  /** The DNS servers to ask about those URLs. None means the system's. */
  readonly ingestResolvers: readonly string[];
  /** Trusted for ingest, beside the system's authorities, and never by probes. */
  readonly ingestCaFile: string | undefined;
  readonly token: string;
  /** Ties what is on disk to the token, without storing it. */
  readonly tokenTag: string;
  readonly dataDir: string;
  readonly spoolBytes: number;
  readonly keepBytes: number;
  readonly maxProbes: number;
  readonly probeContext: ProbeContext;
  readonly logLevel: string;
}

const MIB = 1024 * 1024;

const ingestUrlSchema = httpUrlSchema.refine(
  (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
  'must have no user, password or query; the token goes in PROBECTL_AGENT_TOKEN',
);

const resolverSchema = z.string().refine((server) => {
  const [, v4, v6, port] = /^(?:([\d.]+)|\[(.+)\]):([1-9]\d*)$/.exec(server) ?? [];
  return port ? isIP(v4 ?? v6 ?? '') === (v4 ? 4 : 6) && Number(port) <= 65_535 : isIP(server) > 0;
}, 'must be the address of a DNS server, such as 192.0.2.53 or [2001:db8::53]:5353');

const environmentSchema = z.object({
  PROBECTL_INGEST_URL: commaList(ingestUrlSchema),
  PROBECTL_INGEST_RESOLVER: commaList(resolverSchema).default([]),
  PROBECTL_TLS_CA_FILE: caFileSchema.optional(),
  PROBECTL_AGENT_TOKEN: z
    .string()
    .regex(/^[!-~]{1,512}$/, 'must be the token that `probectl agent create` printed'),
  PROBECTL_AGENT_ALLOW: commaList(
    z.string().refine(isAddressRange, 'must be an address or a CIDR range, such as 10.0.0.0/8'),
  ).default([]),
  PROBECTL_DATA_DIR: z.string().optional(),
  PROBECTL_AGENT_SPOOL_MB: wholeNumber(1, 1_000_000).default(256),
  PROBECTL_AGENT_KEEP_MB: wholeNumber(0, 1_000_000).optional(),
  PROBECTL_AGENT_MAX_PROBES: wholeNumber(1, 100_000).default(4_096),
  PROBECTL_LOG_LEVEL: logLevelSchema,
});

export async function readSettings(
  environment: Record<string, string | undefined>,
): Promise<Settings> {
  const given = readEnvironment(environmentSchema, environment);
  // Salted, so that it is not the hash by which the server knows the token.
  const tokenTag = createHash('sha256')
    .update(`probectl agent state\n${given.PROBECTL_AGENT_TOKEN}`)
    .digest('hex')
    .slice(0, 16);
  return {
    ingestUrls: [...new Set(given.PROBECTL_INGEST_URL.map((url) => url.replace(/\/+$/, '')))],
    ingestResolvers: given.PROBECTL_INGEST_RESOLVER,
    ingestCaFile: given.PROBECTL_TLS_CA_FILE,
    token: given.PROBECTL_AGENT_TOKEN,
    tokenTag,
    dataDir: resolve(given.PROBECTL_DATA_DIR ?? join(await stateFolder(), `agent-${tokenTag}`)),
    spoolBytes: given.PROBECTL_AGENT_SPOOL_MB * MIB,
    keepBytes: (given.PROBECTL_AGENT_KEEP_MB ?? given.PROBECTL_AGENT_SPOOL_MB) * MIB,
    maxProbes: given.PROBECTL_AGENT_MAX_PROBES,
    probeContext: {
      guard: AddressGuard.allowing(given.PROBECTL_AGENT_ALLOW),
      secrets: secretsFrom(environment),
    },
    logLevel: given.PROBECTL_LOG_LEVEL,
  };
}

async function stateFolder(): Promise<string> {
  // Loading it throws for a user with no home, such as a service's, who sets PROBECTL_DATA_DIR.
  const { default: envPaths } = await import('env-paths');
  // It calls Linux's XDG_STATE_HOME `log`; elsewhere, that really is a folder for logs.
  return envPaths('probectl', { suffix: '' })[process.platform === 'linux' ? 'log' : 'data'];
}
