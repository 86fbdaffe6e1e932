import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Logger } from 'pino';
import type { KeeperConfig } from '../config/config.ts';
import { programEnvironment, programPath } from './programs.ts';
import { ServerLog } from './server-log.ts';
import { shutDown } from './shut-down.ts';

/** One run of PostgreSQL, as the keeper's child. */
export class Postmaster {
  /** Aborts when the server has exited, with an Error that says how. */
  readonly exited: AbortSignal;
  readonly #child: ChildProcess;

  /** `settings` go on the command line, where nothing overrides them. */
  constructor(
    config: KeeperConfig,
    folder: string,
    settings: Record<string, string>,
    logger: Logger,
  ) {
    const { host, port } = config.postgres.listen;
    const flags = Object.entries({ listen_addresses: host, port, ...settings }).flatMap(
      ([name, value]) => ['-c', `${name}=${value}`],
    );
    const child = spawn(programPath(config, 'postgres'), ['-D', folder, ...flags], {
      cwd: config.dataDir,
      env: programEnvironment(),
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const log = new ServerLog(logger);
    createInterface({ input: child.stderr }).on('line', (line) => log.write(line));

    const exit = new AbortController();
    child.on('error', (error) => exit.abort(error));
    child.on('exit', (code, signal) => {
      const cause = code && log.lastFailure ? `: ${log.lastFailure}` : '';
      exit.abort(new Error(`PostgreSQL exited (${signal ?? `code ${code}`})${cause}`));
    });
    this.#child = child;
    this.exited = exit.signal;
  }

  reload(): void {
    this.#child.kill('SIGHUP');
  }

  async stop(): Promise<void> {
    if (this.#child.pid) await shutDown(this.#child.pid, () => !this.exited.aborted);
  }
}
