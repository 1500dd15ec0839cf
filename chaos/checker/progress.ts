import { HANDLERS, type Placed, type Setup } from "../history/entries.ts";
import { operationsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/**
 * What a stretch of history lacks to show a whole deployment at work. Only calls made within it count. Each engine
 * must do its own share, so that a healthy one cannot cover for one that never recovered.
 */
export function missingProgress({ engines, workers }: Setup, stretch: readonly Placed[]): string[] {
  const missing = new Set([
    ...engines.flatMap((engine) => Object.keys(HANDLERS).map((kind) => `${engine} acknowledges ${kind}`)),
    ...engines.flatMap((engine) => [`${engine} delivers event`, `${engine} delivers job`]),
    ...Object.values(HANDLERS).flatMap((handlers) => handlers.map((handler) => `${handler} succeeds`)),
    ...workers.map((worker) => `${worker} works`),
  ]);
  for (const { kind, replies, runs } of operationsOf(stretch).values()) {
    for (const { outcome, engine } of replies) {
      if (outcome === "acknowledged") missing.delete(`${engine} acknowledges ${kind}`);
    }
    for (const { type, handler, engine, worker } of runs) {
      if (type !== "succeeded") continue;
      for (const sign of [`${engine} delivers ${handler}`, `${handler} succeeds`, `${worker} works`]) {
        missing.delete(sign);
      }
    }
  }
  return [...missing];
}

/** Between the end of each round of faults and the start of the next, everything works again. */
export function* checkProgress({ setup, history }: Evidence): Iterable<Violation> {
  const calmAfter = new Map<number | undefined, Placed[]>();
  let calm: Placed[] = [];
  for (const entry of history) {
    if ("round" in entry) {
      calm = [];
      calmAfter.set(entry.round, calm);
    } else calm.push(entry);
  }
  if (calmAfter.size === 0) calmAfter.set(undefined, calm);
  for (const [round = 0, stretch] of calmAfter) {
    const missing = missingProgress(setup, stretch).join(", ");
    if (missing) yield violation("no-progress", `after round ${round} there is no sign that ${missing}`);
  }
}
