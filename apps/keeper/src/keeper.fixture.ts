import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KeeperReport } from '@probectl/contracts';
import { findPostgres } from '@probectl/devstack/programs';
import {
  freePort,
  handOver,
  killAtExit,
  scratchDir,
  waitFor,
  withoutRoot,
} from '@probectl/devstack/testing';
import pg from 'pg';

const MAIN = join(import.meta.dirname, '../dist/main.js');
const SHARED_CONFIG = join(import.meta.dirname, '../../../infra/postgres/postgresql.conf');
const secret = () => randomBytes(16).toString('hex');

export const secrets = {
  PROBECTL_KEEPER_TOKEN: secret(),
  PROBECTL_POSTGRES_SUPERUSER_PASSWORD: secret(),
  PROBECTL_POSTGRES_REPLICATION_PASSWORD: secret(),
  PROBECTL_POSTGRES_SERVICE_PASSWORD: secret(),
};

/** A real keeper process with its PostgreSQL, on the configuration that production uses. */
export class TestKeeper {
  output = '';
  child!: ChildProcess;
  exited!: Promise<unknown[]>;

  constructor(
    readonly name: string,
    readonly dir: string,
    readonly port: number,
    readonly url: string,
    readonly topologyFile: string,
  ) {}

  /** The first name is the first primary. */
  static async shard(names: string[]) {
    const root = await scratchDir();
    chmodSync(root, 0o755);
    const file = join(root, 'topology.json');
    const keepers: TestKeeper[] = [];
    for (const [index, name] of names.entries()) {
      const dir = join(root, `node's data ${index}`);
      mkdirSync(dir);
      handOver(dir);
      keepers.push(
        new TestKeeper(name, dir, await freePort(), `http://127.0.0.1:${await freePort()}`, file),
      );
    }
    const nodes = keepers.map(({ name, port, url }) => ({
      name,
      postgres: { host: '127.0.0.1', port },
      keeper: url,
    }));
    writeFileSync(
      file,
      JSON.stringify({ shards: [{ name: 'main', first_primary: names[0], nodes }] }),
    );
    return keepers;
  }

  start(env = {}) {
    const { file, args, uid, gid } = withoutRoot({ file: process.execPath, args: [MAIN] }, [MAIN]);
    this.child = spawn(file, args, {
      uid,
      gid,
      cwd: '/',
      env: {
        ...secrets,
        PATH: process.env.PATH,
        PROBECTL_NODE: this.name,
        PROBECTL_TOPOLOGY_FILE: this.topologyFile,
        PROBECTL_LISTEN: new URL(this.url).host,
        PROBECTL_POSTGRES_LISTEN: `127.0.0.1:${this.port}`,
        PROBECTL_DATA_DIR: this.dir,
        PROBECTL_POSTGRES_BIN: findPostgres()!.binDir,
        PROBECTL_POSTGRES_CONFIG: SHARED_CONFIG,
        ...env,
      },
    });
    killAtExit(this.child.pid);
    this.exited = once(this.child, 'close');
    for (const stream of [this.child.stdout!, this.child.stderr!])
      stream.on('data', (text) => (this.output += text));
    return this;
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = 'SIGINT') {
    this.child?.kill(signal);
    return (await this.exited)?.[0];
  }

  get postmasterPid() {
    return Number.parseInt(readFileSync(join(this.dir, 'postgres/postmaster.pid'), 'utf8'));
  }

  async call(path: string, body?: unknown): Promise<any> {
    const headers = { authorization: `Bearer ${secrets.PROBECTL_KEEPER_TOKEN}` };
    const post = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    return (await fetch(this.url + path, { headers, ...post })).json();
  }

  report(): Promise<KeeperReport> {
    return this.call('/v1/node');
  }

  until(what: string, holds: (report: KeeperReport) => unknown) {
    return waitFor(
      `${this.name} ${what}`,
      async () => {
        const report = await this.report();
        if (holds(report)) return report;
        throw new Error(`${JSON.stringify(report)}\n${this.output.slice(-3_000)}`);
      },
      { timeoutMs: 90_000 },
    );
  }

  open() {
    return this.until(
      'to open',
      ({ server }) => server && !server.in_recovery && !server.read_only,
    );
  }

  streaming() {
    return this.until('to stream', ({ server }) => server?.streaming);
  }

  async connect(user: 'postgres' | 'probectl') {
    const password =
      user === 'postgres'
        ? secrets.PROBECTL_POSTGRES_SUPERUSER_PASSWORD
        : secrets.PROBECTL_POSTGRES_SERVICE_PASSWORD;
    const client = new pg.Client({
      host: '127.0.0.1',
      port: this.port,
      database: 'probectl',
      user,
      password,
    });
    await client.on('error', () => {}).connect();
    return client;
  }

  async query(sql: string, user: 'postgres' | 'probectl' = 'probectl') {
    const client = await this.connect(user);
    try {
      return [await client.query(sql)].flat().at(-1)!.rows;
    } finally {
      await client.end();
    }
  }
}
