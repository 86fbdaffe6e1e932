import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, handOver, waitFor } from '@probectl/devstack/testing';
import pg from 'pg';
import { patroniConfig, SCOPE, type Member } from './patroni-config.ts';
import {
  clearDeadPostgres,
  ownedDir,
  peerPrograms,
  type Programs,
  type ScratchProcess,
} from './programs.ts';

const SETTLE_TIMEOUT_MS = 120_000;

export interface Roles {
  readonly leader: Member;
  /** The only node that synchronous mode lets take over. */
  readonly standby: Member;
}

/** A Patroni cluster on loopback, with one etcd. */
export class Patroni {
  readonly members: readonly Member[];
  readonly password = randomBytes(16).toString('hex');
  readonly #programs: Programs;
  readonly #running = new Map<Member, ScratchProcess>();
  readonly #others: ScratchProcess[] = [];

  static async start({ nodes = 4, ttlSeconds = 30 } = {}): Promise<Patroni> {
    const programs = await peerPrograms();
    const members: Member[] = [];
    for (let number = 1; number <= nodes; number++) {
      const [dir, port, apiPort] = [await ownedDir(), await freePort(), await freePort()];
      members.push({ name: `node${number}`, dir, port, apiPort });
    }
    const patroni = new Patroni(programs, members);
    const { password } = patroni;
    const shared = {
      etcdPort: await patroni.#startEtcd(),
      password,
      ttlSeconds,
      postgresBinDir: programs.postgresBinDir,
    };
    for (const member of members) {
      await writeOwned(configFile(member), JSON.stringify(patroniConfig(member, shared)));
    }
    // The first alone, so that the others find a leader to copy.
    await Promise.all(members.slice(0, 1).map((member) => patroni.revive(member)));
    await Promise.all(members.slice(1).map((member) => patroni.revive(member)));
    await patroni.settled();
    return patroni;
  }

  private constructor(programs: Programs, members: Member[]) {
    this.#programs = programs;
    this.members = members;
  }

  /** The superuser's URL, at a node or at a proxy before it. */
  url({ port }: { readonly port: number }, database = 'postgres'): string {
    return `postgres://postgres:${this.password}@127.0.0.1:${port}/${database}`;
  }

  async query<Row extends pg.QueryResultRow>(
    at: { readonly port: number },
    sql: string,
    database?: string,
  ): Promise<Row[]> {
    const client = new pg.Client(this.url(at, database));
    client.on('error', () => {});
    await client.connect();
    return (await client.query<Row>(sql).finally(() => client.end())).rows;
  }

  /** Waits until every living node streams from one leader, and etcd names its synchronous standby. */
  settled(): Promise<Roles> {
    const look = async (): Promise<Roles | undefined> => {
      const leader = await this.answering('/primary');
      const standby = leader && (await this.answering('/synchronous'));
      if (!leader || !standby) return undefined;
      const senders = await this.query<{ name: string; sync_state: string }>(
        leader,
        `SELECT application_name AS name, sync_state FROM pg_stat_replication WHERE state = 'streaming'`,
      );
      const confirms = senders.some(
        ({ name, sync_state }) => name === standby.name && sync_state === 'sync',
      );
      return confirms && senders.length === this.#running.size - 1
        ? { leader, standby }
        : undefined;
    };
    return waitFor('Patroni to settle', look, { timeoutMs: SETTLE_TIMEOUT_MS }).catch(
      (error: Error) => {
        const logs = [...this.#running].map(
          ([{ name }, { output }]) => `${name}:\n${output.slice(-2_000)}`,
        );
        throw new Error([error.message, ...logs].join('\n'));
      },
    );
  }

  /** The first living node whose health check at `path` passes. */
  async answering(path: string): Promise<Member | undefined> {
    for (const member of this.#running.keys()) {
      if ((await this.api(member, 'GET', path)).ok) return member;
    }
    return undefined;
  }

  async api(
    member: Member,
    method: string,
    path: string,
    body?: object,
  ): Promise<{ ok: boolean; text: string }> {
    const response = await fetch(`http://127.0.0.1:${member.apiPort}${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { authorization: `Basic ${btoa(`patroni:${this.password}`)}` },
      signal: AbortSignal.timeout(SETTLE_TIMEOUT_MS),
    });
    return { ok: response.ok, text: await response.text() };
  }

  /** What `patronictl switchover` sends, without the time that Python takes to start. */
  async switchover({ leader, standby }: Roles): Promise<void> {
    const { text } = await this.api(leader, 'POST', '/switchover', {
      leader: leader.name,
      candidate: standby.name,
    });
    // Patroni stops reporting after about 20 loops, but carries on.
    if (!/Successfully|status unknown/.test(text))
      throw new Error(`Patroni did not switch over: ${text}`);
  }

  async patronictl(command: string, ...args: string[]): Promise<void> {
    const config = this.members.slice(0, 1).map(configFile);
    await this.#programs
      .start('patronictl', ['-c', ...config, command, SCOPE, ...args])
      .succeeded();
  }

  /** `kill -9` of a node's Patroni and PostgreSQL at one instant. */
  async kill(member: Member): Promise<void> {
    await this.#running.get(member)?.kill();
    this.#running.delete(member);
    clearDeadPostgres(join(member.dir, 'postgres'));
  }

  /** Starts a node, and waits until its PostgreSQL runs. */
  async revive(member: Member): Promise<void> {
    const node = this.#programs.start('patroni', [configFile(member)]);
    this.#running.set(member, node);
    await node.ready(async () => (await this.api(member, 'GET', '/health')).ok);
  }

  /** Starts a proxy that is stopped with the cluster. */
  async attach(
    name: 'haproxy' | 'pgbouncer',
    args: string[],
    port: number,
  ): Promise<ScratchProcess> {
    const proxy = this.#programs.start(name, args);
    this.#others.push(proxy);
    await proxy.ready(() => this.query({ port }, 'SELECT'));
    return proxy;
  }

  async stop(): Promise<void> {
    await Promise.all(this.members.map((member) => this.kill(member)));
    await Promise.all(this.#others.map((other) => other.kill()));
  }

  async #startEtcd(): Promise<number> {
    const port = await freePort();
    const [clients, peers] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${await freePort()}`];
    const etcd = this.#programs.start('etcd', [
      `--data-dir=${join(await ownedDir(), 'etcd')}`,
      `--listen-client-urls=${clients}`,
      `--advertise-client-urls=${clients}`,
      `--listen-peer-urls=${peers}`,
      `--initial-advertise-peer-urls=${peers}`,
      `--initial-cluster=default=${peers}`,
    ]);
    this.#others.push(etcd);
    await etcd.ready(async () => (await fetch(`${clients}/health`)).ok);
    return port;
  }
}

function configFile({ dir }: Member): string {
  return join(dir, 'patroni.yml');
}

/** Writes a file that only the peers' user can read. */
export async function writeOwned(path: string, text: string): Promise<void> {
  await writeFile(path, text, { mode: 0o600 });
  handOver(path);
}
