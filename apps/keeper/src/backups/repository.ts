import { execFile } from 'node:child_process';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { Backup } from '@probectl/contracts';
import { z } from 'zod';
import type { BackupConfig, KeeperConfig } from '../config/config.ts';
import { replaceFile } from '../folder/replace-file.ts';
import { SUPERUSER } from '../postgres/names.ts';
import { programEnvironment } from '../postgres/programs.ts';
import { LOOPBACK_FOR } from '../postgres/superuser.ts';

const QUICK_TIMEOUT_MS = 120_000;
export const COPY_TIMEOUT_MS = 6 * 3_600_000;
/** pgBackRest's codes for a stanza that is well, is not there yet, or has no backup yet. */
const READABLE = [0, 1, 2];

const infoSchema = z.tuple([
  z.object({
    status: z.object({ code: z.int(), message: z.string() }),
    repo: z.array(z.object({ status: z.object({ message: z.string() }) })).default([]),
    backup: z.array(
      z.object({
        label: z.string(),
        type: z.enum(['full', 'diff', 'incr']),
        timestamp: z.object({ stop: z.int() }),
        archive: z.object({ stop: z.string() }),
        lsn: z.object({ stop: z.string() }),
        info: z.object({ repository: z.object({ delta: z.number() }) }),
      }),
    ),
  }),
]);
const listingSchema = z.record(z.string(), z.object({ time: z.int().optional() }));

const scriptOf = ({ dataDir }: KeeperConfig): string => join(dataDir, 'pgbackrest.sh');
const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** The start of an archive_command or a restore_command. */
export function serverCommand(config: KeeperConfig, ...args: string[]): string {
  return ['sh', ...[scriptOf(config), ...args].map(quoted)].join(' ').replaceAll('%', '%%');
}

/** The shard's pgBackRest stanza. Secrets stay in files, which only pgBackRest and libpq read. */
export class Repository {
  readonly #config: KeeperConfig;
  readonly #backups: BackupConfig;

  constructor(config: KeeperConfig, backups: BackupConfig) {
    this.#config = config;
    this.#backups = backups;
  }

  /** PostgreSQL, the keeper and an operator all run pgBackRest through this one script. */
  writeScript(): Promise<void> {
    const { dataDir, shard, postgres } = this.#config;
    const { dir, configFile, program, keepFull } = this.#backups;
    const { host, port } = postgres.listen;
    // As variables, since pgBackRest refuses an argument that the command at hand has no use for.
    const variables = {
      PGHOST: LOOPBACK_FOR[host] ?? host,
      PGPASSFILE: join(dataDir, 'pgpass'),
      PGBACKREST_STANZA: shard.name,
      PGBACKREST_PG1_PATH: join(dataDir, 'postgres'),
      PGBACKREST_PG1_PORT: port,
      PGBACKREST_PG1_USER: SUPERUSER,
      PGBACKREST_LOCK_PATH: join(dataDir, 'pgbackrest-lock'),
      PGBACKREST_SPOOL_PATH: join(dataDir, 'pgbackrest-spool'),
      PGBACKREST_ARCHIVE_ASYNC: 'n',
      PGBACKREST_START_FAST: 'y',
      PGBACKREST_LOG_LEVEL_FILE: 'off',
      PGBACKREST_LOG_LEVEL_CONSOLE: 'off',
      PGBACKREST_LOG_LEVEL_STDERR: 'warn',
      PGBACKREST_REPO1_RETENTION_FULL_TYPE: 'count',
      PGBACKREST_REPO1_RETENTION_FULL: keepFull,
      ...(dir && { PGBACKREST_REPO1_PATH: dir, PGBACKREST_REPO1_BUNDLE: 'y' }),
    };
    const lines = [
      '# Written by the keeper, which overwrites any change.',
      ...Object.entries(variables).map(([name, value]) => `export ${name}=${quoted(`${value}`)}`),
      `exec ${quoted(program)} ${configFile ? quoted(`--config=${configFile}`) : '--no-config'} "$@"`,
    ];
    return replaceFile(scriptOf(this.#config), `${lines.join('\n')}\n`);
  }

  async run(args: string[], signal: AbortSignal, timeout = QUICK_TIMEOUT_MS): Promise<string> {
    const options = { env: programEnvironment(), cwd: this.#config.dataDir, maxBuffer: 2 ** 27 };
    try {
      const command = [scriptOf(this.#config), ...args];
      return (await promisify(execFile)('sh', command, { ...options, signal, timeout })).stdout;
    } catch (error) {
      const said = (error as { stderr?: string }).stderr?.trim().slice(-1_000);
      throw new Error(`pgbackrest ${args[0]} failed: ${said || 'it was stopped, or timed out'}`);
    }
  }

  /** Oldest first. */
  async backups(signal: AbortSignal): Promise<Backup[]> {
    const text = await this.run(['info', '--output=json'], signal);
    const [{ status, repo, backup }] = infoSchema.parse(JSON.parse(text));
    if (!READABLE.includes(status.code))
      throw new Error(`the repository cannot be read: ${(repo[0]?.status ?? status).message}`);
    return backup.map(({ label, type, timestamp, archive, lsn, info }) => ({
      label,
      type,
      // pgBackRest rounds down, and a restore cannot stop before the backup's true end.
      finished_at: new Date((timestamp.stop + 1) * 1_000).toISOString(),
      timeline: Number.parseInt(archive.stop.slice(0, 8), 16),
      stop_lsn: lsn.stop,
      stored_bytes: info.repository.delta,
    }));
  }

  /** The archive's segments and history files, by the names that PostgreSQL gives them. */
  async archived(signal: AbortSignal): Promise<Map<string, { path: string; atMs: number }>> {
    const root = `archive/${this.#config.shard.name}`;
    const text = await this.run(['repo-ls', root, '--recurse', '--output=json'], signal);
    return new Map(
      Object.entries(listingSchema.parse(JSON.parse(text))).flatMap(([path, { time = 0 }]) => {
        const name = /^(?:[\dA-F]{24}(?=-)|[\dA-F]{8}\.history$)/.exec(basename(path))?.[0];
        return name ? [[name, { path: `${root}/${path}`, atMs: time * 1_000 }] as const] : [];
      }),
    );
  }
}
