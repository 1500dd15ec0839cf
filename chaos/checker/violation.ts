import type { Placed, Setup, Store } from "../history/entries.ts";
import type { Operations } from "./operations.ts";

export type Rule =
  | "lost"
  | "refused-but-applied"
  | "invented"
  | "doubled"
  | "half-applied"
  | "out-of-order"
  | "early"
  | "not-withdrawn"
  | "over-limit"
  | "wrong-result"
  | "stuck"
  | "wrongly-dead"
  | "miscounted-attempt"
  | "unclear-error"
  | "no-progress"
  | "crashed";

export interface Violation {
  rule: Rule;
  message: string;
  /** The operations whose entries are the evidence. */
  ids: string[];
}

export interface Evidence {
  setup: Setup;
  history: readonly Placed[];
  operations: Operations;
  store: Store;
  /** Whether every engine and server went by the true time from `start` to `end`. */
  isTimeTrue(start: number, end: number): boolean;
}

export type Check = (evidence: Evidence) => Iterable<Violation>;

export function violation(rule: Rule, message: string, ...ids: string[]): Violation {
  return { rule, message, ids };
}
