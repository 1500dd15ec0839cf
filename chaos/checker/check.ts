import type { Placed, Store } from "../history/entries.ts";
import { checkCalls } from "./calls.ts";
import { checkControl } from "./control.ts";
import { checkDeliveries } from "./deliveries.ts";
import { checkLimits } from "./limits.ts";
import { operationsOf } from "./operations.ts";
import { checkOrder } from "./order.ts";
import { checkProgress } from "./progress.ts";
import { checkDebounce, checkDedup } from "./replacement.ts";
import { checkCounters, checkEffects, checkRegisters } from "./state.ts";
import { checkTicks } from "./ticks.ts";
import { checkWaits, trueTimeIn } from "./time.ts";
import { checkTransactions } from "./transactions.ts";
import { type Check, type Evidence, type Violation, violation } from "./violation.ts";
import { checkWorkflows } from "./workflows.ts";

/** No process ends by itself, and every failed call says whether it may have applied. */
export function* checkFailures({ history }: Pick<Evidence, "history">): Iterable<Violation> {
  for (const entry of history) {
    if (entry.type === "crash") yield violation("crashed", `${entry.target} ended by itself:\n${entry.output}`);
    // A wait changes nothing, so it has no outcome to tell. A run may have failed before its signal.
    const isWrite = entry.type === "reply" || (entry.type === "answered" && entry.action !== "await");
    if (isWrite && entry.outcome === "unclear" && entry.code !== "RUN_ENDED") {
      yield violation("unclear-error", "a call failed with neither NOT_APPLIED nor OUTCOME_UNKNOWN", entry.id);
    }
  }
}

const CHECKS: Check[] = [
  checkFailures,
  checkProgress,
  checkRegisters,
  checkCounters,
  checkEffects,
  checkTransactions,
  checkDeliveries,
  checkOrder,
  checkWaits,
  checkTicks,
  checkCalls,
  checkDedup,
  checkDebounce,
  checkControl,
  checkLimits,
  checkWorkflows,
];

/** Holds a run to the guarantees, from its history and its final store alone. */
export function check(history: readonly Placed[], store: Store): Violation[] {
  const setup = history.find((entry) => entry.type === "setup");
  if (!setup) throw new Error("This is not the history of a run: it has no setup entry.");
  const evidence = { setup, history, store, operations: operationsOf(history), isTimeTrue: trueTimeIn(history) };
  return CHECKS.flatMap((each) => [...each(evidence)]);
}
