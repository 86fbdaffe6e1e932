// Builds every package that has changed, and prints nothing when none has.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A build that turbo has in its cache ends well within this. */
const QUIET_MS = 1_500;

const turbo = spawn('turbo', ['run', 'build', '--output-logs', 'errors-only'], {
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_TELEMETRY_MESSAGE_DISABLED: '1' },
  stdio: ['ignore', 'pipe', 'pipe'],
});
const output: Buffer[] = [];
for (const stream of [turbo.stdout, turbo.stderr]) stream.on('data', (data) => output.push(data));

const slow = setTimeout(() => console.error('Building probectl'), QUIET_MS);
const [exitCode] = await once(turbo, 'close');
clearTimeout(slow);
if (exitCode !== 0) {
  process.stderr.write(Buffer.concat(output));
  process.exitCode = 1;
}
