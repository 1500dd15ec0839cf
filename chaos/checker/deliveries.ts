import { HANDLERS, type Handler, MOST_ATTEMPTS, type Setup } from "../history/entries.ts";
import { acknowledgementOf, finishOf, isRefused, type Operation, runsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** Whether its job may rightly end without a run. The checks of its kind say when it must not. */
function mayVanish({ kind, replies, answers }: Operation): boolean {
  if (kind === "unique") return replies.some(({ duplicate }) => duplicate);
  if (kind === "cancellable") return answers.some(({ cancelled, outcome }) => cancelled || outcome === "unknown");
  return kind === "debounced";
}

function* checkDelivery(operation: Operation, handler: Handler, isDead: boolean, setup: Setup): Iterable<Violation> {
  const { id } = operation;
  const fails = handler === "obituary" ? 0 : operation.fails;
  const runs = runsOf(operation, handler);
  if (runs.length === 0) {
    if (acknowledgementOf(operation) && !isDead && !mayVanish(operation))
      yield violation("lost", `${handler} never ran`, id);
    return;
  }
  if (isRefused(operation)) yield violation("refused-but-applied", `${handler} ran for a refused call`, id);
  const deaths = runsOf(operation, "doomed").filter(
    ({ type, attempt }) => type === "failed" && attempt === MOST_ATTEMPTS,
  );
  const mostJobs = handler === "obituary" && setup.mayDieTwice ? Math.max(deaths.length, 1) : 1;
  if (new Set(runs.map(({ jobId }) => jobId)).size > mostJobs)
    yield violation("doubled", `${handler} got two jobs`, id);
  // A plain call is not run again. A job can be cancelled after it has started, and replaced between two runs.
  const mayBeCutShort = handler === "call" || mayVanish(operation);
  if (!isDead && !mayBeCutShort) {
    if (!finishOf(operation, handler)) yield violation("stuck", `${handler} started and never finished`, id);
    else if (fails >= MOST_ATTEMPTS) yield violation("lost", `${handler} left no dead letter`, id);
  }

  // Only a handler that throws uses an attempt. No fault does.
  let failures = 0;
  for (const { type, attempt } of runs) {
    if (attempt > Math.min(failures + 1, MOST_ATTEMPTS)) {
      return yield violation("miscounted-attempt", `${handler} got attempt ${attempt} after ${failures} failed`, id);
    }
    if (type === "failed") failures = Math.max(failures, attempt);
  }
}

/** Every acknowledged event, job and message ends as done, or as a dead letter if all its attempts threw. */
export function* checkDeliveries({ operations, store, history, setup }: Evidence): Iterable<Violation> {
  const dead = new Set(store.dead.map(({ handler, id }) => `${handler} ${id}`));
  for (const operation of operations.values()) {
    if (operation.kind === "workflow") continue;
    for (const handler of HANDLERS[operation.kind]) {
      yield* checkDelivery(operation, handler, dead.has(`${handler} ${operation.id}`), setup);
    }
  }
  for (const { handler, id, error } of store.dead) {
    const operation = operations.get(id);
    if (operation && finishOf(operation, handler)?.type === "failed") continue;
    yield violation("wrongly-dead", `${handler} left a dead letter with attempts to spare: ${error}`, id);
  }
  for (const { name, jobs } of store.backlog) yield violation("stuck", `${name} still holds ${jobs} jobs`);
  for (const entry of history) {
    if (entry.type !== "started" || entry.handler === "tick" || operations.has(entry.id)) continue;
    yield violation("invented", `${entry.handler} ran a task that nobody sent`, entry.id);
  }
}
