import { randomBytes } from 'node:crypto';
import { appendFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { freePort, LOOPBACK } from '../network/ports.ts';
import { handOver, withoutRoot } from '../processes/drop-root.ts';
import { clearDeadPostgres } from '../processes/dead-postgres.ts';
import { requirePostgres } from '../programs/servers.ts';
import { waitFor } from '../wait-for.ts';
import { scratchDir } from './leftovers.ts';
import { ScratchProcess } from './scratch-process.ts';

export type PostgresSettings = Readonly<Record<string, string | number | boolean>>;

export interface PostgresAddress {
  readonly database?: string;
  readonly user?: string;
  readonly password?: string;
  readonly port?: number;
}

const DEFAULT_SETTINGS: PostgresSettings = {
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  fsync: false,
  wal_level: 'logical',
  shared_buffers: '32MB',
  wal_retrieve_retry_interval: '100ms',
};

/** A throwaway PostgreSQL on loopback. */
export class ScratchPostgres {
  readonly port: number;
  readonly password: string;
  readonly binDir = requirePostgres().binDir;
  readonly dataDir: string;
  readonly #dir: string;
  #server: ScratchProcess | undefined;
  #databases = 0;

  /** `settings` go in postgresql.conf, so `ALTER SYSTEM` overrides them. */
  static async start({ settings }: { settings?: PostgresSettings } = {}): Promise<ScratchPostgres> {
    const password = randomBytes(16).toString('hex');
    const server = new ScratchPostgres(await scratchDir(), await freePort(), password);
    const passwordFile = join(server.#dir, 'password');
    await writeFile(passwordFile, password);
    handOver(passwordFile);
    await server
      .#spawn('initdb', [
        `--pwfile=${passwordFile}`,
        '--username=postgres',
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--locale=C',
        '--data-checksums',
        '--wal-segsize=1',
        '--no-sync',
      ])
      .succeeded();
    await server.#configure({ ...DEFAULT_SETTINGS, ...settings });
    await server.restart();
    return server;
  }

  private constructor(dir: string, port: number, password: string) {
    this.#dir = dir;
    this.dataDir = join(dir, 'postgres');
    this.port = port;
    this.password = password;
    handOver(dir);
  }

  /** The end of the server's log. */
  get log(): string {
    return this.#server?.output ?? '';
  }

  url(address: PostgresAddress = {}): string {
    const { database = 'postgres', user = 'postgres', password = this.password } = address;
    const login = `${encodeURIComponent(user)}:${encodeURIComponent(password)}`;
    return `postgres://${login}@${LOOPBACK}:${address.port ?? this.port}/${encodeURIComponent(database)}`;
  }

  /** Runs as the superuser on a connection of its own. Of several statements, the last gives the rows. */
  async query<Row extends pg.QueryResultRow = pg.QueryResultRow>(
    sql: string,
    values?: unknown[],
    database?: string,
  ): Promise<Row[]> {
    const client = new pg.Client({
      connectionString: this.url({ database }),
      ssl: false,
      connectionTimeoutMillis: 30_000,
    });
    // A lost connection also fails the query, which is where the caller hears of it.
    client.on('error', () => {});
    try {
      await client.connect();
      return [await client.query<Row>(sql, values)].flat().at(-1)?.rows ?? [];
    } finally {
      await client.end();
    }
  }

  /** Resolves to the superuser's URL of a new empty database. */
  async createDatabase(): Promise<string> {
    const database = `scratch_${this.port}_${++this.#databases}`;
    await this.query(`CREATE DATABASE ${database}`);
    return this.url({ database });
  }

  /**
   * Resolves once it streams, with `name` as its slot and application name.
   * It streams from `port` if given, which may be a Link to this server.
   */
  async standby(options: {
    name: string;
    port?: number;
    settings?: PostgresSettings;
  }): Promise<ScratchPostgres> {
    const { name, port = this.port, settings } = options;
    const standby = new ScratchPostgres(await scratchDir(), await freePort(), this.password);
    await standby
      .#spawn('pg_basebackup', [
        `--host=${LOOPBACK}`,
        `--port=${this.port}`,
        '--username=postgres',
        `--slot=${name}`,
        '--create-slot',
        '--checkpoint=fast',
        '--no-manifest',
        '--no-sync',
      ])
      .succeeded();
    await writeFile(join(standby.dataDir, 'standby.signal'), '');
    handOver(join(standby.dataDir, 'standby.signal'));
    await standby.#configure({
      primary_conninfo: `${this.url({ port })}?application_name=${name}`,
      primary_slot_name: name,
      ...settings,
    });
    await standby.restart();
    const streaming = `SELECT FROM pg_stat_replication WHERE application_name = $1 AND state = 'streaming'`;
    await waitFor(`${name} to stream`, async () => (await this.query(streaming, [name])).length);
    return standby;
  }

  async promote(): Promise<void> {
    await this.query('SELECT pg_promote(false)');
    await waitFor('the promotion', async () => {
      return (await this.query('SELECT WHERE NOT pg_is_in_recovery()')).length;
    });
  }

  /** `kill -9` of the server and all its backends. */
  async kill(): Promise<void> {
    await this.#server?.kill();
    clearDeadPostgres(this.dataDir);
  }

  /** Starts it on the same port and data, killing it first if it runs. */
  async restart(): Promise<void> {
    await this.kill();
    this.#server = this.#spawn('postgres', ['-p', String(this.port)]);
    await this.#server.ready(() => this.query('SELECT'));
  }

  freeze(): void {
    this.#server?.freeze();
  }

  thaw(): void {
    this.#server?.thaw();
  }

  /** Ends it and deletes its data. */
  async stop(): Promise<void> {
    await this.kill();
    await rm(this.#dir, { recursive: true, force: true });
  }

  #spawn(program: string, args: string[]): ScratchProcess {
    const command = { file: join(this.binDir, program), args: ['-D', this.dataDir, ...args] };
    return new ScratchProcess(program, withoutRoot(command, [this.#dir]), {
      PGPASSWORD: this.password,
    });
  }

  async #configure(settings: PostgresSettings): Promise<void> {
    const lines = Object.entries(settings).map(
      ([name, value]) => `${name} = '${String(value).replace(/['\\]/g, '$&$&')}'\n`,
    );
    await appendFile(join(this.dataDir, 'postgresql.conf'), lines.join(''));
  }
}
