import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { messageOf } from '../devstack-error.ts';
import type { ProcessState, ProcessStatus } from '../folder/stack-file.ts';
import type { Command } from './drop-root.ts';
import { ProcessLog } from './process-log.ts';
import {
  identify,
  listProcesses,
  type ProcessEntry,
  type ProcessIdentity,
} from './process-table.ts';
import { freezeTree, killTree, stopTree, thawTree } from './process-tree.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
/** A process that lived this long is restarted as if it had never crashed. */
const STEADY_MS = 30_000;
const STOP_GRACE_MS = 10_000;
const LAST_OUTPUT_MS = 1_000;

export interface Recipe {
  readonly name: string;
  readonly logFile: string;
  readonly env: NodeJS.ProcessEnv;
  /** Default: SIGTERM. */
  readonly stopSignal?: NodeJS.Signals;
  /** Runs before every start, since a drill may have deleted the process's folder. */
  prepare(): Command;
  /** Runs once the process and all its descendants are gone. */
  cleanUp?(): void;
}

export interface Crash {
  readonly name: string;
  readonly cause: string;
  readonly retryMs: number;
}

interface Run {
  readonly root: ProcessIdentity | undefined;
  /** Settles when the process is gone with all its descendants, and its log is written. */
  readonly over: Promise<void>;
}

/** One process of the stack, with its descendants. It is restarted only if it ends unasked. */
export class ManagedProcess extends EventEmitter<{ change: []; crash: [Crash] }> {
  readonly name: string;
  readonly #recipe: Recipe;
  #state: ProcessState = 'stopped';
  #run: Run | undefined;
  #log: ProcessLog | undefined;
  #known: ProcessIdentity[] = [];
  #crashes = 0;
  #nextRetryMs = FIRST_RETRY_MS;
  #retry: NodeJS.Timeout | undefined;

  constructor(recipe: Recipe) {
    super();
    this.name = recipe.name;
    this.#recipe = recipe;
  }

  get status(): ProcessStatus {
    const pid = this.#run?.root?.pid ?? null;
    return { state: this.#state, pid, crashes: this.#crashes, log: this.#recipe.logFile };
  }

  get logTail(): string {
    return this.#log?.tail ?? '';
  }

  /** The process and its children, from which every descendant can be found even if it dies. */
  get known(): readonly ProcessIdentity[] {
    return this.#known;
  }

  noteChildren(table: readonly ProcessEntry[]): void {
    const root = this.#run?.root;
    if (!table.some(({ pid, started }) => pid === root?.pid && started === root.started)) return;
    const family = table.filter(({ pid, parentPid }) => [pid, parentPid].includes(root?.pid ?? -1));
    const known = family.map(({ pid, started }) => ({ pid, started }));
    if (JSON.stringify(known) === JSON.stringify(this.#known)) return;
    this.#known = known;
    this.emit('change');
  }

  start(): void {
    if (this.#run) return;
    clearTimeout(this.#retry);
    const { file, args, uid, gid } = this.#recipe.prepare();
    // In a session of its own, it hears of Ctrl-C only from us, and in order.
    const child = spawn(file, args, {
      uid,
      gid,
      cwd: '/',
      env: this.#recipe.env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const log = new ProcessLog(this.#recipe.logFile);
    this.#log = log;
    log.follow(child.stdout);
    log.follow(child.stderr);
    const exited = new Promise<string>((resolve) => {
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on('error', (error) => resolve(error.message));
    });
    const closed = new Promise((resolve) => child.on('close', resolve));
    const startedAtMs = performance.now();

    const over = exited.then(async (cause) => {
      const group = listProcesses().filter(({ groupId }) => groupId === child.pid);
      await killTree([...this.#known, ...group]);
      const giveUp = setTimeout(
        () => child.stdio.forEach((pipe) => pipe?.destroy()),
        LAST_OUTPUT_MS,
      );
      await closed;
      clearTimeout(giveUp);
      await log.close();
      this.#recipe.cleanUp?.();
      this.#run = undefined;
      this.#known = [];
      if (performance.now() - startedAtMs > STEADY_MS) this.#nextRetryMs = FIRST_RETRY_MS;
      if (this.#state === 'running' || this.#state === 'frozen') this.#crashed(cause);
      else this.emit('change');
    });
    const root = identify(child.pid);
    this.#run = { root, over };
    this.#known = root ? [root] : [];
    this.#become('running');
  }

  freeze(): void {
    if (this.#state !== 'running') return;
    freezeTree(this.#known);
    this.#become('frozen');
  }

  thaw(): void {
    if (this.#state !== 'frozen') return;
    thawTree(this.#known);
    this.#become('running');
  }

  /** It stays down until started. */
  async kill(): Promise<void> {
    clearTimeout(this.#retry);
    this.#become('killed');
    await killTree(this.#known);
    await this.#run?.over;
  }

  async stop(graceMs = STOP_GRACE_MS): Promise<void> {
    clearTimeout(this.#retry);
    this.#become('stopped');
    const run = this.#run;
    if (run?.root) await stopTree(run.root, this.#recipe.stopSignal ?? 'SIGTERM', graceMs);
    await run?.over;
  }

  #crashed(cause: string): void {
    const retryMs = this.#nextRetryMs;
    this.#nextRetryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    this.#crashes++;
    this.#retry = setTimeout(() => {
      try {
        this.start();
      } catch (error) {
        this.#crashed(messageOf(error));
      }
    }, retryMs);
    this.#become('crashed');
    this.emit('crash', { name: this.name, cause, retryMs });
  }

  #become(state: ProcessState): void {
    this.#state = state;
    this.emit('change');
  }
}
