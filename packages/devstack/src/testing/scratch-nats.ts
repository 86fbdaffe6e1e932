import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, LOOPBACK } from '../network/ports.ts';
import { requireNats } from '../programs/servers.ts';
import { scratchDir } from './leftovers.ts';
import { ScratchProcess } from './scratch-process.ts';

export interface ScratchNatsOptions {
  readonly domain?: string;
  /** More lines for its configuration file. */
  readonly config?: string;
}

/** A throwaway NATS server with JetStream, on loopback. */
export class ScratchNats {
  readonly port: number;
  readonly url: string;
  readonly #dir: string;
  #server: ScratchProcess | undefined;

  static async start({ domain, config = '' }: ScratchNatsOptions = {}): Promise<ScratchNats> {
    const nats = new ScratchNats(await scratchDir(), await freePort());
    const lines = [
      `listen: "${LOOPBACK}:${nats.port}"`,
      `jetstream: ${JSON.stringify({ store_dir: nats.#dir, domain }, null, 2)}`,
      config,
    ];
    await writeFile(join(nats.#dir, 'nats.conf'), lines.join('\n'));
    await nats.restart();
    return nats;
  }

  private constructor(dir: string, port: number) {
    this.#dir = dir;
    this.port = port;
    this.url = `nats://${LOOPBACK}:${port}`;
  }

  async kill(): Promise<void> {
    await this.#server?.kill();
  }

  /** Starts it on the same port and data, killing it first if it runs. */
  async restart(): Promise<void> {
    await this.kill();
    const args = ['--config', join(this.#dir, 'nats.conf')];
    const server = new ScratchProcess('nats-server', { file: requireNats(), args });
    this.#server = server;
    await server.ready(() => server.output.includes('Server is ready'));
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
}
