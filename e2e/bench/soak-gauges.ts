// What a running local stack uses of the machine. It reads /proc, and so needs Linux.
import { readdir, readFile, readlink, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { waitFor } from '@probectl/devstack/testing';
import pg from 'pg';
import type { LocalStack } from './local-stack.ts';

export type Resource = 'memory' | 'connections' | 'files' | 'WAL' | 'disk' | 'records';

export interface Reading {
  readonly resource: Resource;
  readonly part: string;
  /** In bytes, or a count. */
  readonly value: number;
}

/** Tables whose rows are kept for months, so that they grow with each change and incident. */
const RECORD_TABLES = '^(audit_events|incident)';

/** The first that matches a file's path in the stack's folder says what it counts towards. */
const FILES: readonly (readonly [RegExp, Resource | undefined, string])[] = [
  [/\/pg_wal\//, 'WAL', 'every node'],
  // While a node is rewound, its data folder has another name.
  [/\/postgres[^/]*\/base\//, undefined, 'tables, which the database is asked about'],
  [/\/postgres-\d+\//, 'disk', "keepers and PostgreSQL's other files"],
  [/\/nats\//, 'disk', 'NATS'],
  [/\/ingest-\d+\//, 'disk', 'results'],
  [/\/telemetry-backups\//, 'disk', 'backups of results'],
  [/\/logs\//, 'disk', 'logs'],
  [/^agents\//, 'disk', "agents' spools and kept results"],
  [/./, 'disk', 'other files'],
];

export async function readServers(stack: LocalStack): Promise<Reading[]> {
  return [
    ...(await readProcesses(stack)),
    // The node may be restarting, after a switchover.
    ...(await waitFor('the sizes of the tables', () => readTables(stack), { timeoutMs: 120_000 })),
  ];
}

/**
 * A keeper and its PostgreSQL count apart, and those of all nodes together, as their roles move. So do
 * admins: the one with the lease on auditing has a socket to each keeper, and a switchover can move it.
 */
async function readProcesses(stack: LocalStack): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const [name, { pid }] of Object.entries((await stack.refresh()).processes)) {
    if (pid === null) continue;
    const isNode = name in stack.file.postgres;
    const part = isNode ? 'keepers' : name.replace(/.*\/admin.*/, 'admins');
    readings.push(...(await readProcess(part, pid)));
    for (const child of await descendants(pid))
      readings.push(...(await readProcess(isNode ? 'PostgreSQL' : part, child)));
  }
  return readings;
}

async function readProcess(part: string, pid: number): Promise<Reading[]> {
  const memory = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(ifGone(''));
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(ifGone([]));
  const opened = await Promise.all(
    descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(ifGone(''))),
  );
  const sockets = opened.filter((what) => what.startsWith('socket:')).length;
  // Pages of files are left out: the kernel takes them back when it needs to.
  const kibs = [...memory.matchAll(/^Pss_(?:Anon|Shmem): +(\d+) kB$/gm)];
  return [
    ...kibs.map(([, kib]): Reading => ({ resource: 'memory', part, value: Number(kib) * 1024 })),
    { resource: 'connections', part, value: sockets },
    { resource: 'files', part, value: opened.length - sockets },
  ];
}

async function descendants(pid: number): Promise<number[]> {
  const listed = await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8').catch(ifGone(''));
  const children = listed.split(' ').filter(Boolean).map(Number);
  return [...children, ...(await Promise.all(children.map(descendants))).flat()];
}

export async function readFiles({ dir }: LocalStack): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const path of await filesUnder(dir)) {
    const [, resource, part = ''] = FILES.find(([rule]) => rule.test(relative(dir, path))) ?? [];
    const file = resource && (await stat(path).catch(ifGone(undefined)));
    if (resource && file) readings.push({ resource, part, value: file.size });
  }
  return readings;
}

/** Not a recursive `readdir`, which fails as a whole if one folder goes meanwhile. */
async function filesUnder(dir: string): Promise<string[]> {
  const entries = await readdir(dir, { withFileTypes: true }).catch(ifGone([]));
  const found = entries.map(async (entry) =>
    entry.isDirectory() ? filesUnder(join(dir, entry.name)) : join(dir, entry.name),
  );
  return (await Promise.all(found)).flat();
}

/** Any node will do, since they are copies of each other. */
async function readTables({ file }: LocalStack): Promise<Reading[]> {
  const client = new pg.Client(Object.values(file.postgres)[0]?.url);
  await client.on('error', () => {}).connect();
  const { rows } = await client
    .query<{ record: boolean; bytes: number }>(
      `SELECT relname ~ $1 AS record, sum(pg_total_relation_size(oid))::float8 AS bytes
       FROM pg_class WHERE relkind = 'r' GROUP BY 1`,
      [RECORD_TABLES],
    )
    .finally(() => client.end());
  return rows.map(({ record, bytes: value }) =>
    record
      ? { resource: 'records', part: 'the audit log and incidents', value }
      : { resource: 'disk', part: 'the other tables', value },
  );
}

/** Processes end and files are deleted while they are being counted. */
function ifGone<T>(instead: T): (error: NodeJS.ErrnoException) => T {
  return (error) => {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return instead;
    throw error;
  };
}
