import type { HistoryEntry, Waiting, WaitTarget } from "./run-view.ts";

// The words for a run that the command line and the console share. Each adds its own times and links.

const quoted = JSON.stringify;

/** What a wait is for, as it follows "waits for". */
export function describeWait({ kind, name, ...wait }: Waiting): string {
  switch (kind) {
    case "worker":
      return "a worker to take it up";
    case "turn":
      return `its turn among the runs with the key ${quoted(name)}`;
    case "signal":
      return `the signal ${quoted(name)}`;
    case "sleep":
      return `the end of the sleep ${quoted(name)}`;
    case "state":
    case "call":
    case "child":
      return `${quoted(name)}: ${describeTarget(wait) ?? kind}`;
    default:
      return `attempt ${(wait.attempts ?? 0) + 1} of the ${kind} ${quoted(name)}`;
  }
}

export function describeTarget({
  scope,
  key,
  function_id,
  queue,
  job_id,
  workflow,
  id,
}: WaitTarget): string | undefined {
  if (scope !== undefined) return `the key ${quoted(key)} in ${quoted(scope)}`;
  if (job_id !== undefined) return `the job ${job_id} of ${quoted(function_id)} on ${quoted(queue)}`;
  return workflow === undefined ? undefined : `the run ${quoted(id)} of ${quoted(workflow)}`;
}

/** Whether the entry is about the whole run, and its name only repeats its kind. */
export function isRunEvent({ kind }: Pick<HistoryEntry, "kind">): boolean {
  return ["start", "cancel", "pause", "resume", "restart", "end"].includes(kind);
}
