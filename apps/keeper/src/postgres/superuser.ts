import { addAbortListener } from 'node:events';
import pg from 'pg';
import type { KeeperConfig } from '../config/config.ts';
import { SUPERUSER } from './names.ts';

const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** The keeper's connection to its own server. It is made on demand, and anew after any failure. */
export class SuperuserSession {
  readonly #options: pg.ClientConfig;
  #open: { client: pg.Client; connected: Promise<unknown> } | undefined;

  constructor(config: KeeperConfig, database: string) {
    const { host, port } = config.postgres.listen;
    this.#options = {
      host: LOOPBACK_FOR[host] ?? host,
      port,
      database,
      user: SUPERUSER,
      password: config.passwords.superuser,
      application_name: 'probectl_keeper',
      ssl: false,
      // Services may create objects in public, and none may shadow a function that a superuser calls.
      options: '-c search_path=pg_catalog,public',
    };
  }

  /** Runs `work`. An abort destroys the socket, so a frozen server cannot hold the caller. */
  async use<T>(signal: AbortSignal, work: (client: pg.Client) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const { client, connected } = (this.#open ??= this.#connect());
    using _ = addAbortListener(signal, () => this.#drop(client));
    try {
      await connected;
      return await work(client);
    } catch (error) {
      this.#drop(client);
      throw signal.aborted ? new Error('PostgreSQL did not answer in time') : error;
    }
  }

  close(): void {
    if (this.#open) this.#drop(this.#open.client);
  }

  #connect(): { client: pg.Client; connected: Promise<unknown> } {
    const client = new pg.Client(this.#options);
    client.on('error', () => this.#drop(client));
    return { client, connected: client.connect() };
  }

  #drop(client: pg.Client): void {
    if (this.#open?.client === client) this.#open = undefined;
    client.connection.stream.destroy();
  }
}
