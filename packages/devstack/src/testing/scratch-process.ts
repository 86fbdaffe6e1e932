import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { DevstackError, messageOf } from '../devstack-error.ts';
import type { Command } from '../processes/drop-root.ts';
import { identify, type ProcessIdentity } from '../processes/process-table.ts';
import { freezeTree, killTree, thawTree } from '../processes/process-tree.ts';
import { waitFor } from '../wait-for.ts';
import { killAtExit } from './leftovers.ts';

const KEPT_OUTPUT_CHARACTERS = 16_384;
const START_TIMEOUT_MS = 60_000;

/** A child that never outlives the test process, nor keeps it from ending. */
export class ScratchProcess {
  readonly pid: number | undefined;
  readonly #name: string;
  readonly #roots: ProcessIdentity[];
  readonly #ended = new AbortController();
  #exitCode: number | null = null;
  #output = '';

  constructor(name: string, command: Command, env: NodeJS.ProcessEnv = {}) {
    const { file, args, uid, gid } = command;
    const child = spawn(file, args, {
      uid,
      gid,
      cwd: '/',
      env: { PATH: process.env.PATH, LC_ALL: 'C', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    killAtExit(child.pid);
    this.pid = child.pid;
    this.#name = name;
    this.#roots = [identify(child.pid) ?? []].flat();
    child.unref();
    for (const stream of [child.stdout, child.stderr] as Socket[]) {
      stream.unref().setEncoding('utf8');
      stream.on('data', (text: string) => {
        this.#output = (this.#output + text).slice(-KEPT_OUTPUT_CHARACTERS);
      });
    }
    child.on('error', (error) => (this.#output += error.message));
    child.on('close', (code) => {
      this.#exitCode = code;
      this.#ended.abort(new Error('it exited'));
    });
  }

  /** The end of what it has printed. */
  get output(): string {
    return this.#output;
  }

  async ready(attempt: () => unknown): Promise<void> {
    try {
      await waitFor('an answer', attempt, {
        signal: this.#ended.signal,
        timeoutMs: START_TIMEOUT_MS,
      });
    } catch (error) {
      await this.kill();
      throw this.#failure(messageOf(error));
    }
  }

  async succeeded(): Promise<void> {
    await this.#end();
    if (this.#exitCode !== 0) throw this.#failure(`exit code ${this.#exitCode}`);
  }

  async kill(): Promise<void> {
    await killTree(this.#roots);
    await this.#end();
  }

  freeze(): void {
    freezeTree(this.#roots);
  }

  thaw(): void {
    thawTree(this.#roots);
  }

  async #end(): Promise<void> {
    await waitFor(`${this.#name} to end`, () => this.#ended.signal.aborted, {
      timeoutMs: START_TIMEOUT_MS,
    });
  }

  #failure(why: string): DevstackError {
    return new DevstackError('start_failed', `${this.#name} failed (${why}):\n${this.#output}`);
  }
}
