/** One line of a benchmark's report. */
export interface Finding {
  readonly what: string;
  readonly measured: string;
  readonly target?: { readonly text: string; readonly met: boolean };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** What the command line may change. */
export interface BenchOptions {
  /** Replaces the benchmark's own number of samples, for a quick look. */
  readonly samples?: number | undefined;
  /** Whether to write the benchmark's chart into docs/. */
  readonly chart?: boolean | undefined;
}

/** One figure for each third of a series. */
export function byThirds(
  series: readonly number[],
  of: (values: number[]) => number,
): readonly [number, number, number] {
  const third = (n: number): number =>
    of(series.slice((n * series.length) / 3, ((n + 1) * series.length) / 3));
  return [third(0), third(1), third(2)];
}
