import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { report, wantsJson } from '../terminal/output.ts';

/** Becomes the agent, so that a service manager's signals and its exit code need no go-between. */
export async function runAgent(): Promise<void> {
  const main = fileURLToPath(import.meta.resolve('@probectl/agent/main'));
  if (!wantsJson()) process.execve?.(process.execPath, [process.execPath, main], process.env);

  // Standard output is kept for the one JSON document, so the agent's log goes to standard error.
  const agent = spawn(process.execPath, [main], { stdio: ['ignore', wantsJson() ? 2 : 1, 2] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => agent.kill(signal));
  }
  const [code, signal] = (await once(agent, 'exit')) as [number | null, NodeJS.Signals];
  process.exitCode = code ?? 128 + constants.signals[signal];
  report({ exit_code: process.exitCode }, () => []);
}
