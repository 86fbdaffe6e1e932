import { mkdir } from 'node:fs/promises';
import { ConfigurationError } from '@probectl/contracts';
import { pino } from 'pino';
import { readConfig } from './config/config.ts';
import { serveApi } from './http/api.ts';
import { keep } from './node/keep.ts';
import { ManagedNode } from './node/managed-node.ts';
import { requireSupportedVersion } from './postgres/programs.ts';

async function main(): Promise<void> {
  const config = readConfig(process.env);
  if (process.getuid?.() === 0) {
    throw new ConfigurationError([
      'PostgreSQL does not run as root; start the keeper as another user',
    ]);
  }
  await mkdir(config.dataDir, { recursive: true, mode: 0o700 });
  await requireSupportedVersion(config, AbortSignal.timeout(30_000));

  const node = new ManagedNode(
    config,
    pino({ level: config.logLevel, base: { service: 'keeper', node: config.node } }),
  );
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      node.status.enter('stopping');
      stop.abort();
    });
  }
  await serveApi(node);
  await keep(node, stop.signal);
}

try {
  await main();
  process.exit(0);
} catch (error) {
  console.error((error as Error).message);
  process.exit(error instanceof ConfigurationError ? 2 : 1);
}
