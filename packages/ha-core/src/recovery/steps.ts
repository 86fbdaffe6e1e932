/** The steps between a promotion and the first write. Each needs a role that may change the fence. */
import type { Queryable } from '../connections/session.ts';
import { readNodeState, type NodeState } from '../fence/node-state.ts';

/** The database is not in a state for this step. Nothing was changed. */
export class StepRefusedError extends Error {
  override readonly name = 'StepRefusedError';
  readonly code = 'step_refused';
}

export interface FenceRequest {
  readonly region: string;
  readonly actor: string;
  readonly reason: string;
  readonly expectEpoch?: number;
  /** The highest epoch seen anywhere, and the terms that the new one overrules. */
  readonly highestEpoch?: number;
  readonly supersedes?: readonly string[];
  /** Recorded with the term, so that no standby can show the one without the other. */
  readonly synchronousOverride?: readonly string[];
}

/** The state of a promoted node at the expected epoch. */
export async function requirePrimary(client: Queryable, expectEpoch?: number): Promise<NodeState> {
  const state = await readNodeState(client);
  if (!state) throw new StepRefusedError('This database has no cluster_state. Check the URL.');
  if (state.inRecovery) {
    throw new StepRefusedError(
      'This server is a standby. Isolate the old primary, and promote it first.',
    );
  }
  const { epoch } = state.term;
  if (epoch !== (expectEpoch ?? epoch))
    throw new StepRefusedError(`The epoch is ${epoch}, not ${expectEpoch}.`);
  return state;
}

/**
 * Commits without waiting for a standby, which may first need this very commit in order to rejoin;
 * and overrides the read-only default of a primary that its keeper has closed.
 */
export async function inLocalTransaction<T>(client: Queryable, work: () => Promise<T>): Promise<T> {
  await client.query('BEGIN READ WRITE; SET LOCAL synchronous_commit = local');
  try {
    const value = await work();
    await client.query('COMMIT');
    return value;
  } catch (error) {
    await client.query('ROLLBACK').catch(() => {});
    throw error;
  }
}

/** Raises the epoch and leaves the shard closed. Gives the new epoch. */
export async function fenceShard(client: Queryable, request: FenceRequest): Promise<number> {
  const { region, actor, reason, expectEpoch, highestEpoch = 0, supersedes = [] } = request;
  const { term } = await requirePrimary(client, expectEpoch);
  const overruled = supersedes.filter((id) => id !== term.id && !term.ancestors.includes(id));
  return inLocalTransaction(client, async () => {
    const { rows } = await client.query<{ epoch: string }>(
      `SELECT public.cluster_promote($1, $2, open => false, reason => $3, actor => $4,
         supersedes => $5, expect_epoch => $6) AS epoch`,
      [region, highestEpoch, reason, actor, overruled, term.epoch],
    );
    await recordOverride(client, request.synchronousOverride);
    return Number(rows[0]?.epoch);
  });
}

/** Notes which standbys confirm commits in place of the usual ones, or that the usual ones do. */
export async function recordOverride(
  client: Queryable,
  standbys: readonly string[] | undefined,
): Promise<void> {
  await client.query('UPDATE public.cluster_state SET synchronous_override = $1', [
    standbys ?? null,
  ]);
}

/** Opens a fenced shard to writes. Verify it first. Gives its epoch. */
export async function publishShard(client: Queryable, expectEpoch?: number): Promise<number> {
  const { term, mode } = await requirePrimary(client, expectEpoch);
  if (mode === 'switching')
    throw new StepRefusedError('A switchover has this shard. Let it end, or fence the shard.');
  const { rowCount } = await inLocalTransaction(client, () =>
    client.query(`UPDATE public.cluster_state SET mode = 'open' WHERE term = $1`, [term.id]),
  );
  if (rowCount !== 1) throw new StepRefusedError('The epoch was raised meanwhile.');
  return term.epoch;
}
