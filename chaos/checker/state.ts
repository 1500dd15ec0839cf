import { acknowledgementOf, finishOf, groupsOf, isRefused, type Operation, precedes } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** A key holds a write that no acknowledged write came after, and that write had its event. */
export function* checkRegisters({ operations, store }: Evidence): Iterable<Violation> {
  for (const [key, writes] of groupsOf(operations, "set")) {
    const held = writes.find(({ id }) => id === store.registers[key]?.id);
    const missing = writes.findLast((write) => acknowledgementOf(write) && (!held || precedes(held, write)));
    if (missing) yield violation("lost", `${key} holds ${held?.id ?? "none of its writes"}`, missing.id);
    if (!held) continue;
    if (isRefused(held)) yield violation("refused-but-applied", `${key} holds a refused write`, held.id);
    else if (!finishOf(held, "event")) yield violation("lost", `${key} holds a write that had no event`, held.id);
  }
}

function* checkCounts(key: string, acknowledged: Operation[]): Iterable<Violation> {
  const countOf = (increment: Operation): number => acknowledgementOf(increment)?.count ?? 0;
  const ranked = acknowledged.toSorted((a, b) => countOf(a) - countOf(b));
  for (const [index, lower] of ranked.entries()) {
    const higher = ranked[index + 1];
    if (!higher) return;
    if (countOf(lower) === countOf(higher)) {
      yield violation("lost", `two increments both took ${key} to ${countOf(lower)}`, lower.id, higher.id);
    }
    const overtaken = ranked.slice(index + 1).find((other) => precedes(other, lower));
    if (overtaken) yield violation("out-of-order", `a later increment of ${key} counted less`, overtaken.id, lower.id);
  }
}

/** Each unknown outcome widens a counter's range by one. A refusal does not. */
export function* checkCounters({ operations, store }: Evidence): Iterable<Violation> {
  for (const [key, increments] of groupsOf(operations, "increment")) {
    const acknowledged = increments.filter(acknowledgementOf);
    const refused = increments.filter(isRefused);
    const least = Math.max(acknowledged.length, ...acknowledged.map((each) => acknowledgementOf(each)?.count ?? 0));
    const most = increments.length - refused.length;
    const count = store.counters[key] ?? 0;
    const message = `${key} is ${count}, and should be from ${least} to ${most}`;
    if (count < least) yield violation("lost", message);
    if (count > increments.length) yield violation("doubled", message);
    else if (count > most) yield violation("refused-but-applied", message, ...refused.map(({ id }) => id));
    yield* checkCounts(key, acknowledged);
  }
}

/** However often a job runs, a transaction under its id applies once. */
export function* checkEffects({ operations, store }: Evidence): Iterable<Violation> {
  for (const [key, jobs] of groupsOf(operations, "job")) {
    for (const { id, runs } of jobs) {
      const times = store.effects[key]?.ids.filter((each) => each === id).length ?? 0;
      if (times > 1) yield violation("doubled", `a job's effect applied ${times} times`, id);
      if (times === 0 && runs.some(({ type }) => type === "succeeded")) {
        yield violation("lost", "a job's acknowledged effect is missing", id);
      }
    }
  }
}
