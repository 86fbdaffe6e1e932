import { rmSync } from 'node:fs';
import { hasCode } from '../devstack-error.ts';
import { waitFor } from '../wait-for.ts';
import { postgresMemoryFiles } from './dead-postgres.ts';
import {
  isAlive,
  listProcesses,
  type ProcessEntry,
  type ProcessIdentity,
} from './process-table.ts';

/**
 * Those of `roots` that still live, and their descendants, parents first.
 * It follows parents, not process groups: each PostgreSQL backend starts a group of its own.
 */
export function treeOf(
  roots: readonly ProcessIdentity[],
  table: readonly ProcessEntry[] = listProcesses(),
): ProcessEntry[] {
  const startedByPid = new Map(roots.map(({ pid, started }) => [pid, started]));
  const childrenByPid = Map.groupBy(table, (entry) => entry.parentPid);
  const tree = new Set(table.filter(({ pid, started }) => startedByPid.get(pid) === started));
  for (const member of tree) {
    for (const child of childrenByPid.get(member.pid) ?? []) tree.add(child);
  }
  return [...tree];
}

/** Stops the trees, looking again until no member has forked in the meantime. */
export function freezeTree(roots: readonly ProcessIdentity[]): ProcessIdentity[] {
  const frozen = new Map<number, ProcessIdentity>();
  for (;;) {
    const fresh = treeOf([...roots, ...frozen.values()]).filter(({ pid }) => !frozen.has(pid));
    if (fresh.length === 0) return [...frozen.values()];
    for (const member of fresh) {
      sendSignal(member, 'SIGSTOP');
      frozen.set(member.pid, member);
    }
  }
}

export function thawTree(roots: readonly ProcessIdentity[]): void {
  for (const member of treeOf(roots).reverse()) sendSignal(member, 'SIGCONT');
}

/** Like a power cut: all are stopped first, so none gets to react to another's death. */
export async function killTree(roots: readonly ProcessIdentity[]): Promise<void> {
  const members = freezeTree(roots);
  const memoryFiles = new Set(members.flatMap(({ pid }) => postgresMemoryFiles(pid)));
  // Children go first: the kernel wakes a stopped process group when it loses its parent.
  for (const member of members.toReversed()) sendSignal(member, 'SIGKILL');
  await waitFor('killed processes to end', () => !members.some(isAlive));
  for (const file of memoryFiles) rmSync(file, { force: true });
}

/** Asks `root` to end, frozen or not, and kills whatever is left of its tree after `graceMs`. */
export async function stopTree(
  root: ProcessIdentity,
  signal: NodeJS.Signals,
  graceMs: number,
): Promise<void> {
  const members = treeOf([root]);
  sendSignal(root, signal);
  thawTree([root]);
  await waitFor('a clean exit', () => !isAlive(root), { timeoutMs: graceMs }).catch(() => {});
  await killTree(members);
}

/** Never reaches another process that has since been given the same id. */
export function sendSignal(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}
