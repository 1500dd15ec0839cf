/** A stretch of time whose ticks have all become jobs, or need none. Both ends belong to it. */
export type Span = readonly [from: number, to: number];

const MOST_SPANS = 8;

export function covers(spans: readonly Span[], time: number): boolean {
  return spans.some(([from, to]) => from <= time && time <= to);
}

/** Where the last span that begins by `time` ends. */
export function reachedBy(spans: readonly Span[], time: number): number | undefined {
  return spans.findLast(([from]) => from <= time)?.[1];
}

/** Gives spans that are in order and apart. When there are too many, the oldest gap is closed. */
export function withSpan(spans: readonly Span[], added: Span): Span[] {
  const joined: Span[] = [];
  for (const [from, to] of [...spans, added].sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && from <= last[1]) joined[joined.length - 1] = [last[0], Math.max(last[1], to)];
    else joined.push([from, to]);
  }
  const [first, second, ...rest] = joined;
  return first && second && joined.length > MOST_SPANS ? [[first[0], second[1]], ...rest] : joined;
}

/** Uncovers what lies after `now` in the span around it, but for that span's last `keptMs`. */
export function reopenedAt(spans: readonly Span[], now: number, keptMs: number): Span[] {
  return spans.flatMap(([from, to]): Span[] =>
    from <= now && now < to - keptMs
      ? [
          [from, now],
          [to - keptMs, to],
        ]
      : [[from, to]],
  );
}
