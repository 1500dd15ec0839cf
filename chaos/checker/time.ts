import type { Placed } from "../history/entries.ts";
import { startsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** An engine believes the corrected time after 30 s, and PostgreSQL reads its false clock once a second. */
const CORRECTION_MS = { engine: 35_000, postgres: 3000 };
/** While an engine keeps its own time through a slip, that can be out by the pause between two of its readings. */
export const LEEWAY_MS = 50;

/** A step of a clock is believed, and a slip is not. A slip only puts off the correction of a step. */
export function trueTimeIn(history: readonly Placed[]): Evidence["isTimeTrue"] {
  const spans: { target: string; start: number; end: number }[] = [];
  for (const entry of history) {
    if (!("round" in entry) || !entry.name.includes("-clock")) continue;
    const { type, name, target, time } = entry;
    const end = type === "fault" ? Infinity : time + CORRECTION_MS[target === "postgres" ? target : "engine"];
    const open = spans.find((span) => span.target === target && span.end >= time);
    if (open) open.end = end;
    else if (name.startsWith("step-")) spans.push({ target, start: time, end });
  }
  return (start, end) => !spans.some((span) => span.start <= end && span.end >= start);
}

/** No delay, lifetime or debounce ends early. */
export function* checkWaits({ operations, isTimeTrue }: Evidence): Iterable<Violation> {
  for (const operation of operations.values()) {
    const { id, time, waitMs = 0 } = operation;
    const [first] = startsOf(operation);
    if (first && first.time + LEEWAY_MS < time + waitMs && isTimeTrue(time, first.time)) {
      yield violation("early", `${first.handler} ran after ${first.time - time} ms of ${waitMs}`, id);
    }
  }
}
