/** One standby in another region, as the primary sees it. Null is unknown. */
export interface StandbyProgress {
  readonly connected: boolean;
  readonly lagBytes: number | null;
  /** The age of the newest watermark of this epoch that it has confirmed. */
  readonly confirmedAgeSeconds: number | null;
  readonly replayLagSeconds: number | null;
}

/** What losing the primary's region would cost now. Whatever is unknown is absent. */
export interface Rpo {
  readonly seconds?: number;
  readonly lagBytes?: number;
  /** Connected standbys in other regions. */
  readonly standbys?: number;
}

/** The slowest standby decides, and one whose position is unknown makes the whole unknown. */
export function computeRpo(
  standbys: readonly StandbyProgress[],
  oldestWatermarkAgeSeconds: number | null,
): Rpo {
  const secondsOf = ({ confirmedAgeSeconds, replayLagSeconds }: StandbyProgress): number | null => {
    if (confirmedAgeSeconds !== null || replayLagSeconds === null) return confirmedAgeSeconds;
    // It has confirmed no watermark yet. `replay_lag` stands still when a standby does; these age.
    return Math.max(replayLagSeconds, oldestWatermarkAgeSeconds ?? 0);
  };
  return {
    seconds: worst(standbys.map(secondsOf)),
    lagBytes: worst(standbys.map(({ lagBytes }) => lagBytes)),
    standbys: standbys.filter(({ connected }) => connected).length,
  };
}

function worst(values: readonly (number | null)[]): number | undefined {
  const known = values.filter((value) => value !== null);
  return known.length > 0 && known.length === values.length ? Math.max(0, ...known) : undefined;
}
