import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isAlive } from '../processes/process-table.ts';
import { killTree } from '../processes/process-tree.ts';
import { readJsonFile, writeJsonFile } from './json-file.ts';

const RECORD_FILE = 'processes.json';

const identitySchema = z.object({ pid: z.int().min(1), started: z.string() });

/** What is running for a folder, so that it can be ended even if the supervisor is killed. */
const recordSchema = z.object({
  /** Tells a folder from a copy of it, whose record names the original's processes. */
  folder: z.string(),
  supervisor: identitySchema,
  processes: z.array(identitySchema),
});
export type ProcessRecord = Omit<z.output<typeof recordSchema>, 'folder'>;

export function writeProcessRecord(dir: string, record: ProcessRecord): void {
  writeJsonFile(join(dir, RECORD_FILE), { folder: folderId(dir), ...record });
}

export function readProcessRecord(dir: string): ProcessRecord | undefined {
  const record = recordSchema.safeParse(readJsonFile(join(dir, RECORD_FILE))).data;
  return record && record.folder === folderId(dir) ? record : undefined;
}

/** Kills what an earlier supervisor left, and says whether there was any. Hold the folder's lock. */
export async function killLeftovers(dir: string): Promise<boolean> {
  const leftovers = readProcessRecord(dir)?.processes.filter(isAlive) ?? [];
  await killTree(leftovers);
  rmSync(join(dir, RECORD_FILE), { force: true });
  return leftovers.length > 0;
}

function folderId(dir: string): string {
  const { dev, ino } = statSync(dir, { bigint: true });
  return `${dev}/${ino}`;
}
