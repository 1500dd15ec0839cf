import type { Handler } from "../history/entries.ts";
import { finishOf, groupsOf, type Operation, precedes, runsOf, startsBehind } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

type Pair = [first: Operation | undefined, second: Operation];

/** The pairs whose order follows from their calls, but for those which follow from other pairs. */
function* pairsByCall(groups: Map<string, Operation[]>): Iterable<Pair> {
  for (const members of groups.values()) {
    let frontier: Operation[] = [];
    for (const second of members) {
      const earlier = frontier.filter((first) => precedes(first, second));
      for (const first of earlier) yield [first, second];
      frontier = frontier.filter((first) => !earlier.some((between) => precedes(first, between)));
      frontier.push(second);
    }
  }
}

/** An event names the write before its own, which gives the order of commits exactly. */
function* pairsByReplacement({ operations }: Evidence): Iterable<Pair> {
  for (const operation of operations.values()) {
    const replaced = operation.runs[0]?.replaced;
    if (replaced) yield [operations.get(replaced), operation];
  }
}

/** An account lists its transactions in the order of their commits. */
function* pairsByAccount({ operations, store }: Evidence): Iterable<Pair> {
  for (const [key, { ids }] of Object.entries(store.accounts)) {
    const debits = [...new Set(ids)].flatMap((id) => operations.get(id) ?? []).filter(({ group }) => group === key);
    for (const [index, debit] of debits.entries()) yield [debits[index - 1], debit];
  }
}

/**
 * A job starts only after the one before it has finished. A worker that was frozen or cut off may still run an old
 * job late, so a repeat is out of place only behind its successor on the same connection.
 */
function* checkPairs(handler: Handler, pairs: Iterable<Pair>, { setup }: Evidence): Iterable<Violation> {
  for (const [first, second] of pairs) {
    const successors = runsOf(second, handler);
    if (!first || !successors[0]) continue;
    if ((finishOf(first, handler)?.line ?? Infinity) > successors[0].line) {
      yield violation("out-of-order", `${handler} started a job before the one ahead finished`, first.id, second.id);
    }
    if (startsBehind(runsOf(first, handler), successors) && setup.repeatsInPlace.includes(handler)) {
      yield violation("out-of-order", `${handler} ran a job behind its successor`, first.id, second.id);
    }
  }
}

export function* checkOrder(evidence: Evidence): Iterable<Violation> {
  const { operations } = evidence;
  yield* checkPairs("event", pairsByCall(groupsOf(operations, "set")), evidence);
  yield* checkPairs("event", pairsByReplacement(evidence), evidence);
  yield* checkPairs("fifo", pairsByCall(groupsOf(operations, "fifo")), evidence);
  yield* checkPairs("feed", pairsByCall(groupsOf(operations, "message")), evidence);
  yield* checkPairs("transfer", pairsByAccount(evidence), evidence);
}
