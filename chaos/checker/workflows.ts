import { MOST_ATTEMPTS, type Store } from "../history/entries.ts";
import { acknowledgementOf, groupsOf, type Operation, precedes, runsOf, startsBehind, startsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

const TRANSACTIONS = ["reserve", "bill", "ship"];
const STEPS = ["charge", "pack", "deliver", "refund"];

/** A line of a ledger is the run's id, the name of a transaction or an undo, and what the run knew by then. */
function linesOf({ id, group }: Operation, { ledgers }: Store): string[][] {
  return (ledgers[group]?.ids ?? []).flatMap((line) => (line.startsWith(`${id}:`) ? [line.split(":").slice(1)] : []));
}

/** How far the run gets unless it is cancelled, and how it then ends. */
function courseOf({ fails, ending }: Operation): [transactions: number, status: string] {
  if (fails >= MOST_ATTEMPTS) return [1, "failed"];
  return ending === "declined" ? [2, "failed"] : [3, "done"];
}

/** Each transaction applies once and in order. Unless the run is done, so does the undo of each, in reverse. */
function* checkLedger(run: Operation, names: string[], status: string): Iterable<Violation> {
  const [most] = courseOf(run);
  const reached = status === "cancelled" ? TRANSACTIONS.filter((name) => names.includes(name)).length : most;
  const forward = TRANSACTIONS.slice(0, Math.min(reached, most));
  const expected = status === "done" ? forward : [...forward, ...forward.map((name) => `undo-${name}`).reverse()];
  const message = `a run that is ${status} did [${names}], in place of [${expected}]`;
  if (new Set(names).size < names.length) yield violation("doubled", message, run.id);
  else if (expected.some((name) => !names.includes(name))) yield violation("lost", message, run.id);
  else if (names.length > expected.length) yield violation("invented", message, run.id);
  else if (String(names) !== String(expected)) yield violation("out-of-order", message, run.id);
}

/** All that comes after the charge sees the result of one attempt that succeeded, and the signals in their order. */
function* checkResults(run: Operation, lines: string[][], status: string): Iterable<Violation> {
  const [bill, ship] = ["bill", "ship"].map((name) => lines.find(([first]) => first === name));
  const later = run.runs.filter(({ handler }) => handler === "deliver" || handler === "refund");
  const tokens = new Set([bill?.[1], ship?.[1], ...later.map(({ token }) => token)].filter(Boolean));
  const charged = runsOf(run, "charge").filter(({ type, token }) => type === "succeeded" && tokens.has(token));
  if (tokens.size > Math.min(charged.length, 1) || (ship && String(ship.slice(2)) !== "true,1,2")) {
    yield violation("wrong-result", `a run went by other results than it had recorded: ${lines.join(" ")}`, run.id);
  }
  const hasSucceeded = (name: string): boolean =>
    later.some((each) => each.handler === name && each.type === "succeeded");
  const [owed, barred] = status === "done" ? ["deliver", "refund"] : [bill && "refund"];
  if (owed && !hasSucceeded(owed)) yield violation("lost", `a run that is ${status} lacks its ${owed}`, run.id);
  if (barred && hasSucceeded(barred)) yield violation("invented", "a run that is done was refunded", run.id);
}

/** A worker that was given up for dead may run a step late, but one that has run a later step knows better. */
function* checkReplays(run: Operation): Iterable<Violation> {
  const starts = startsOf(run);
  if (
    startsBehind(
      runsOf(run, "charge"),
      starts.filter(({ handler }) => handler !== "charge"),
    )
  ) {
    yield violation("doubled", "a step ran again after it was recorded", run.id);
  }
  for (const step of STEPS) {
    const keys = new Set(starts.filter(({ handler }) => handler === step).map(({ jobId }) => jobId));
    if (keys.size > 1) yield violation("doubled", `${step} ran under two keys`, run.id);
  }
}

function* checkRun(run: Operation, store: Store): Iterable<Violation> {
  const { id, answers } = run;
  const status = store.runs[id];
  if (!status) {
    if (acknowledgementOf(run)) yield violation("lost", "a run that was started does not exist", id);
    return;
  }
  if (!["done", "failed", "cancelled"].includes(status)) return yield violation("stuck", `a run is ${status}`, id);

  const [, ownEnd] = courseOf(run);
  const cancels = answers.filter(({ action }) => action === "cancel");
  const isCancelled = cancels.some(({ cancelled }) => cancelled);
  const mayBeCancelled = isCancelled || cancels.some(({ outcome }) => outcome === "unknown");
  if (status === "cancelled" ? !mayBeCancelled : status !== ownEnd) {
    return yield violation("wrong-result", `a run is ${status}, and should be ${ownEnd}`, id);
  }
  if (status === "done" && isCancelled) yield violation("not-withdrawn", "a cancelled run is done", id);

  const lines = linesOf(run, store);
  yield* checkLedger(
    run,
    lines.map(([name = ""]) => name),
    status,
  );
  yield* checkResults(run, lines, status);
  yield* checkReplays(run);
  const labels = store.ledgers[id]?.ids.length ?? 0;
  if (labels > 1) yield violation("doubled", "a run's child did its work twice", id);
  if (labels === 0 && status === "done") yield violation("lost", "a run's child did no work", id);
}

/** Runs with one key take turns, from start to end, in the order of their starts. */
function* checkTurns(runs: Operation[], ledger: string[]): Iterable<Violation> {
  const turns = ledger.flatMap((line) => runs.find(({ id }) => line.startsWith(`${id}:`)) ?? []);
  for (const [index, run] of turns.entries()) {
    const before = turns[index - 1];
    if (!before || before === run) continue;
    if (turns.indexOf(run) < index || precedes(run, before)) {
      yield violation("out-of-order", "a run went out of its turn", before.id, run.id);
    }
  }
}

export function* checkWorkflows({ operations, store }: Evidence): Iterable<Violation> {
  for (const [key, runs] of groupsOf(operations, "workflow")) {
    for (const run of runs) yield* checkRun(run, store);
    yield* checkTurns(runs, store.ledgers[key]?.ids ?? []);
  }
}
