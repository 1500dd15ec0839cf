import {
  type Answer,
  type Call,
  type Handler,
  MOST_ATTEMPTS,
  type Placed,
  type Question,
  type Reply,
  type Run,
} from "../history/entries.ts";

/** All that the history says about one id. */
export interface Operation extends Placed<Call> {
  calls: number;
  replies: Placed<Reply>[];
  questions: Placed<Question>[];
  answers: Placed<Answer>[];
  runs: Placed<Run>[];
}

export type Operations = ReadonlyMap<string, Operation>;

export function operationsOf(history: readonly Placed[]): Operations {
  const operations = new Map<string, Operation>();
  for (const entry of history) {
    if (!("id" in entry)) continue;
    const operation = operations.get(entry.id);
    if (entry.type === "reply") operation?.replies.push(entry);
    else if (entry.type === "asked") operation?.questions.push(entry);
    else if (entry.type === "answered") operation?.answers.push(entry);
    else if (entry.type !== "call") operation?.runs.push(entry);
    else if (operation) operation.calls++;
    else operations.set(entry.id, { ...entry, calls: 1, replies: [], questions: [], answers: [], runs: [] });
  }
  return operations;
}

export function acknowledgementOf({ replies }: Operation): Placed<Reply> | undefined {
  return replies.find(({ outcome }) => outcome === "acknowledged");
}

export function isRefused({ calls, replies }: Operation): boolean {
  return replies.filter(({ outcome }) => outcome === "refused").length === calls;
}

export function runsOf({ runs }: Operation, handler: Handler): Placed<Run>[] {
  return runs.filter((run) => run.handler === handler);
}

export function startsOf({ runs }: Operation): Placed<Run>[] {
  return runs.filter(({ type }) => type === "started");
}

/** Whether one of `runs` started after one of `successors`, on the same connection. */
export function startsBehind(runs: Placed<Run>[], successors: Placed<Run>[]): boolean {
  return runs.some(
    ({ type, connection, line }) =>
      type === "started" && successors.some((run) => run.connection === connection && run.line < line),
  );
}

/** The first run after which the job's group may move on. */
export function finishOf(operation: Operation, handler: Handler): Placed<Run> | undefined {
  return runsOf(operation, handler).find(
    ({ type, attempt }) => type === "succeeded" || (type === "failed" && attempt >= MOST_ATTEMPTS),
  );
}

/** Whether the engine promises to apply `first` before `second`. An unknown outcome may apply at any later time. */
export function precedes(first: Operation, second: Operation): boolean {
  const acknowledgement = acknowledgementOf(first);
  if (!acknowledgement) return false;
  // A call that had to be sent again has left its place in the burst.
  return (first.burst === second.burst && first.calls === 1 ? first.line : acknowledgement.line) < second.line;
}

/** The operations of one kind, by key or group, in the order of their calls. */
export function groupsOf(operations: Operations, kind: Call["kind"]): Map<string, Operation[]> {
  const groups = new Map<string, Operation[]>();
  for (const operation of operations.values()) {
    if (operation.kind !== kind) continue;
    const members = groups.get(operation.group);
    if (members) members.push(operation);
    else groups.set(operation.group, [operation]);
  }
  return groups;
}
