export interface Place {
  id: string;
  /** Enqueue order. */
  sequence: number;
}

/** Twice this many ids are some tens of megabytes. */
const WINDOW = 250_000;

/**
 * Sorts jobs into enqueue order, which no index has, in bounded memory: each pass over `scan` keeps only the
 * earliest `window` of those that are left.
 */
export async function* inSequence(
  scan: () => AsyncIterable<Place[]>,
  window: number = WINDOW,
): AsyncGenerator<Place[]> {
  for (let floor = -Infinity; floor < Infinity; ) {
    const kept: Place[] = [];
    let ceiling = Infinity;
    const trim = (): void => {
      kept.sort((left, right) => left.sequence - right.sequence);
      ceiling = kept[window]?.sequence ?? ceiling;
      kept.length = Math.min(kept.length, window);
    };
    for await (const page of scan()) {
      kept.push(...page.filter(({ sequence }) => sequence >= floor && sequence < ceiling));
      if (kept.length >= 2 * window) trim();
    }
    trim();
    yield kept;
    floor = ceiling;
  }
}
