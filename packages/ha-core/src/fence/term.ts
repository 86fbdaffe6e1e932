/** How many earlier terms `cluster_state` remembers. */
export const MAX_ANCESTORS = 256;
export const MAX_HEADS = 32;

/** The reign of one primary. Epochs can repeat across a partition; ids cannot. */
export interface Term {
  readonly shardId: string;
  readonly epoch: number;
  readonly id: string;
  /** The terms it descends from, newest first. */
  readonly ancestors: readonly string[];
}

/** Whether `term` is `other`, or comes after it on the same line. */
export function covers(term: Term, other: Term): boolean {
  if (term.shardId !== other.shardId) return false;
  if (term.id === other.id || term.ancestors.includes(other.id)) return true;
  // A term too old to be remembered cannot be told from an ancestor, and is taken for one.
  return term.ancestors.length >= MAX_ANCESTORS && other.epoch < term.epoch - MAX_ANCESTORS;
}

/**
 * The heads are the terms that nothing seen descends from. One head for a shard id is its highest
 * term; two are a conflict, whatever their epochs. Returns `heads` itself when `seen` is no news.
 */
export function mergeHeads(heads: readonly Term[], seen: readonly Term[]): readonly Term[] {
  let merged = heads;
  for (const term of seen) {
    if (merged.some((head) => covers(head, term))) continue;
    merged = [...merged.filter((head) => !covers(term, head)), term].slice(-MAX_HEADS);
  }
  return merged;
}

/** The statement that ends a conflict in favour of the node where it is run. */
export function resolutionSql(heads: readonly Term[]): string {
  const lines = heads.map((head) => [head.id, ...head.ancestors]);
  const disputed = new Set(lines.flat().filter((id) => !lines.every((line) => line.includes(id))));
  const highestEpoch = Math.max(...heads.map((head) => head.epoch));
  return `SELECT cluster_promote('REGION', highest_epoch => ${highestEpoch}, supersedes => '{${[...disputed].join(',')}}')`;
}
