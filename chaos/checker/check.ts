import type { Placed, Store } from "../history/entries.ts";
import { checkDeliveries } from "./deliveries.ts";
import { operationsOf } from "./operations.ts";
import { checkOrder } from "./order.ts";
import { checkProgress } from "./progress.ts";
import { checkCounters, checkEffects, checkRegisters } from "./state.ts";
import { checkTransactions } from "./transactions.ts";
import { type Check, type Evidence, type Violation, violation } from "./violation.ts";

/** No process ends by itself, and every failed call says whether it may have applied. */
export function* checkFailures({ history }: Pick<Evidence, "history">): Iterable<Violation> {
  for (const entry of history) {
    if (entry.type === "crash") yield violation("crashed", `${entry.target} ended by itself:\n${entry.output}`);
    if (entry.type === "reply" && entry.outcome === "unclear") {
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
];

/** Holds a run to the guarantees, from its history and its final store alone. */
export function check(history: readonly Placed[], store: Store): Violation[] {
  const setup = history.find((entry) => entry.type === "setup");
  if (!setup) throw new Error("This is not the history of a run: it has no setup entry.");
  const evidence = { setup, history, store, operations: operationsOf(history) };
  return CHECKS.flatMap((each) => [...each(evidence)]);
}
