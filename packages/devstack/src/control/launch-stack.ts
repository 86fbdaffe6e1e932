import { fork } from 'node:child_process';
import { once } from 'node:events';
import { extname, join, resolve } from 'node:path';
import { DevstackError } from '../devstack-error.ts';
import type {
  FromSupervisor,
  StackRequest,
  StartedStack,
  ToSupervisor,
} from '../supervisor/messages.ts';
import { cleanUpAfterSupervisor } from './stop-stack.ts';

export interface LaunchOptions extends StackRequest {
  /** Stops the stack, whether it is starting or running, unless it was detached. */
  readonly signal?: AbortSignal;
  /** Progress, faults and crashes, a line at a time. */
  readonly onNews?: (text: string) => void;
}

export interface RunningStack extends StartedStack {
  /** Lets the stack outlive this process, with which it otherwise stops. */
  detach(): Promise<void>;
  /** Resolves once the stack has stopped as asked, and rejects if it stopped for another reason. */
  stopped(): Promise<void>;
}

/**
 * Starts a stack under a supervisor process of its own, and resolves once it is ready. When it
 * rejects, nothing is left running.
 */
export async function launchStack(options: LaunchOptions): Promise<RunningStack> {
  const { signal, onNews, ...request } = { ...options, dir: resolve(options.dir) };
  signal?.throwIfAborted();
  const main = `../supervisor/supervisor-main${extname(import.meta.filename)}`;
  const child = fork(join(import.meta.dirname, main), {
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  // If it has gone, its exit says why.
  const send = (message: ToSupervisor): boolean => child.send(message, () => {});
  const stop = (): boolean => child.kill('SIGTERM');
  signal?.addEventListener('abort', stop);

  let lastWords = '';
  let failure: DevstackError | undefined;
  const ready = Promise.withResolvers<StartedStack>();
  child.stderr?.on(
    'data',
    (data: Buffer) => (lastWords = (lastWords + String(data)).slice(-4_096)),
  );
  child.on('message', (message: FromSupervisor) => {
    if (message.kind === 'news') onNews?.(message.text);
    else if (message.kind === 'ready') ready.resolve(message.started);
    else failure = new DevstackError(message.code, message.message);
  });
  const ending = once(child, 'close').then(async ([exitCode, killedBy]) => {
    signal?.removeEventListener('abort', stop);
    if (failure) return failure;
    await cleanUpAfterSupervisor(request.dir);
    if (signal?.aborted) return new DevstackError('interrupted', 'The stack was told to stop.');
    const cause = killedBy ?? `exit code ${exitCode}`;
    const message = `The supervisor ended (${cause}), so the stack was stopped.\n${lastWords}`;
    return new DevstackError('start_failed', message.trim());
  });
  ending.then(ready.reject, ready.reject);
  send({ kind: 'start', request });

  return {
    ...(await ready.promise),
    async detach() {
      signal?.removeEventListener('abort', stop);
      const disconnected = child.connected && once(child, 'disconnect');
      send({ kind: 'detach' });
      await disconnected;
      child.stderr?.destroy();
      child.unref();
    },
    async stopped() {
      const reason = await ending;
      if (reason.code !== 'interrupted') throw reason;
    },
  };
}
