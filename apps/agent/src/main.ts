import { setFlagsFromString } from 'node:v8';
import { ConfigurationError } from '@probectl/contracts';
import { pino } from 'pino';
import { runAgent } from './run-agent.ts';
import { readSettings } from './settings.ts';

// Left to grow, V8's young generation takes 130 MB and saves no CPU. Its maximum can be set only on
// the command line, but this is read each time that it would grow.
setFlagsFromString('--semi-space-growth-factor=1');
// By default the old generation grows to four times what is live before it is collected.
setFlagsFromString('--heap-growing-percent=50');

const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stop.abort());
// The spool and the cached checks are this user's alone.
process.umask(0o077);

try {
  const settings = await readSettings(process.env);
  const destination = pino.destination({ sync: true, maxLength: 1024 * 1024 });
  // The log may be on the disk that has filled up, and that must not stop the probes.
  destination.on('error', () => {});
  const logger = pino({ name: 'agent', level: settings.logLevel }, destination);
  await runAgent(settings, logger, stop.signal);
  process.exit(0);
} catch (error) {
  if (!(error instanceof ConfigurationError)) throw error;
  console.error(error.message);
  process.exit(2);
}
