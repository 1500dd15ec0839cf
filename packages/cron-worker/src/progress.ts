import type { Key, Subscription } from "@iii-ts/core";
import { type Draft, scopeOf } from "@iii-ts/store";
import { covers, reachedBy, type Span, withSpan } from "./covered-time.ts";

/** A schedule has a record, and an inbox of this kind. */
export const DECLARED = { worker: "iii-cron", records: "schedules", kind: "cron", prefersTarget: true } as const;

/** How far the clocks of two engines may differ before one counts as having jumped. */
export const CLOCK_SKEW_MS = 60_000;
/** A record without spans does not say where its last run of ticks began, so that is taken to be this long. */
const UNKNOWN_SPAN_MS = 10_000;

/** A schedule's record. It is stored as JSON, so its shape is part of the data format. */
export interface Progress {
  expression: string;
  timezone: string;
  /** The times that are dealt with. Some lie in the future after a clock was ahead, or was set back. */
  spans: Span[];
  /** Set when another schedule of its function started, which `by` names, and until this one proves to be wanted too. */
  replaced?: { by: string; at: number };
}

/** Engines of format 1 read and move only `until`: the ticks up to that time have become jobs. */
type StoredProgress = Omit<Progress, "spans"> & { spans?: Span[]; until: number };

export function progressKey({ subscription }: Pick<Subscription, "subscription">): Key {
  return { scope: scopeOf(DECLARED), key: subscription };
}

export function progressIn(draft: Draft, key: Key): Progress | undefined {
  const entry = draft.get(key);
  if (!entry) return undefined;
  const { until, spans = [], ...rest }: StoredProgress = JSON.parse(entry.value);
  if (covers(spans, until)) return { ...rest, spans };
  return { ...rest, spans: withSpan(spans, [until - UNKNOWN_SPAN_MS, until]) };
}

export function putProgress(draft: Draft, key: Key, progress: Progress, now: number): void {
  const until = reachedBy(progress.spans, now + CLOCK_SKEW_MS) ?? progress.spans[0]?.[1] ?? now;
  draft.put(key, JSON.stringify({ ...progress, until } satisfies StoredProgress));
}
