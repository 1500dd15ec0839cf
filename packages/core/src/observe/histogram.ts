/** The upper bounds of the buckets, in milliseconds. */
export const BUCKET_BOUNDS_MS: readonly number[] = [
  0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 15_000, 60_000, 300_000, 3_600_000,
];

/** Durations, counted without allocating, so that it can sit on the path of every job. */
export class Histogram {
  /** One for each bound, then one for the durations past them all. */
  readonly counts = new Float64Array(BUCKET_BOUNDS_MS.length + 1);
  sumMs = 0;

  /** Clocks of two engines differ, so a duration below zero counts as zero. */
  record(ms: number): void {
    let bucket = 0;
    while (bucket < BUCKET_BOUNDS_MS.length && ms > (BUCKET_BOUNDS_MS[bucket] as number)) bucket++;
    (this.counts[bucket] as number)++;
    if (ms > 0) this.sumMs += ms;
  }
}
