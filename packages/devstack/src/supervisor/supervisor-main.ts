// The process behind `probectl dev up`, detached or not. See `launchStack`.
import { DevstackError, messageOf } from '../devstack-error.ts';
import type { FromSupervisor, StackRequest, ToSupervisor } from './messages.ts';
import { runStack } from './run-stack.ts';

const life = new AbortController();
const stop = (): void =>
  life.abort(new DevstackError('interrupted', 'The stack was told to stop.'));
let detached = false;

function tell(message: FromSupervisor): Promise<unknown> {
  // A launcher that has gone is told nothing, which is no error.
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function run(request: StackRequest): Promise<void> {
  try {
    await runStack(request, life, (message) => void tell(message));
  } catch (error) {
    const code = error instanceof DevstackError ? error.code : 'start_failed';
    await tell({ kind: 'failed', code, message: messageOf(error) });
  }
  process.exit();
}

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);
// Even a fault of our own must not leave the stack's processes behind.
process.on('uncaughtException', (error) => life.abort(error));
process.stderr.on('error', () => {});
process.on('disconnect', () => detached || stop());
process.on('message', (message: ToSupervisor) => {
  if (message.kind === 'start') {
    void run(message.request);
  } else {
    detached = true;
    process.disconnect?.();
  }
});
