import { HANDLERS, type Kind, type Placed, type Setup } from "../history/entries.ts";
import { operationsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/**
 * The signs of a whole deployment at work that a stretch of history lacks, each with the kind of operation that would
 * give it. Only calls made within the stretch count. Each engine must do its own share, so that a healthy one cannot
 * cover for one that never recovered.
 */
export function missingProgress(setup: Setup, stretch: readonly Placed[]): Map<string, Kind> {
  const missing = new Map<string, Kind>();
  for (const kind of setup.kinds) {
    for (const engine of kind === "tick" ? [] : setup.engines) missing.set(`${engine} acknowledges ${kind}`, kind);
    for (const handler of HANDLERS[kind]) if (handler !== "doomed") missing.set(`${handler} succeeds`, kind);
  }
  for (const engine of setup.engines)
    missing.set(`${engine} delivers event`, "set").set(`${engine} delivers job`, "job");
  for (const worker of setup.workers) missing.set(`${worker} works`, "job");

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
  if (stretch.some((entry) => entry.type === "succeeded" && entry.handler === "tick")) missing.delete("tick succeeds");
  return missing;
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
    const missing = [...missingProgress(setup, stretch).keys()].join(", ");
    if (missing) yield violation("no-progress", `after round ${round} there is no sign that ${missing}`);
  }
}
