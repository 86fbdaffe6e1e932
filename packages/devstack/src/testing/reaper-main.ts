// Outlives a test process, however that ends, and removes what it left. See `leftovers.ts`.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { clearDeadPostgres } from '../processes/dead-postgres.ts';
import type { ProcessIdentity } from '../processes/process-table.ts';
import { killTree } from '../processes/process-tree.ts';
import type { Leftover } from './leftovers.ts';

const processes: ProcessIdentity[] = [];
const folders: string[] = [];

for await (const line of createInterface(process.stdin)) {
  const leftover = JSON.parse(line) as Leftover;
  if ('folder' in leftover) folders.push(leftover.folder);
  else processes.push(leftover.process);
}

await killTree(processes);
for (const folder of folders) {
  clearDeadPostgres(join(folder, 'postgres'));
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
