import type { Transaction } from '../transactions/transaction.ts';

/** Every tick is kept for this many ticks; after that, one in `SPARSE_EVERY`, up to `MAX_TICKS`. */
const DENSE_TICKS = 600;
const SPARSE_EVERY = 60;
const MAX_TICKS = 7 * 86_400;

/**
 * Notes that everything committed before now lies before this WAL position, and thins the trail,
 * which so holds at most about 10,700 rows. `replay_lag` cannot serve instead: it goes blank when a
 * subscriber's apply worker sticks, and replay timestamps drift while the primary is idle.
 */
export async function writeWatermark(tx: Transaction): Promise<void> {
  await tx.query(
    `WITH written AS (
       INSERT INTO public.cluster_watermarks (epoch, tick, written_at, lsn)
       SELECT $1, coalesce(max(tick), 0) + 1, clock_timestamp(), pg_current_wal_insert_lsn()
       FROM public.cluster_watermarks WHERE epoch = $1
       RETURNING tick
     )
     DELETE FROM public.cluster_watermarks
     WHERE epoch < $1 OR epoch = $1 AND tick IN (
       (SELECT tick - ${DENSE_TICKS} FROM written WHERE (tick - ${DENSE_TICKS}) % ${SPARSE_EVERY} <> 0),
       (SELECT tick - ${MAX_TICKS} FROM written))`,
    [tx.epoch],
  );
}
