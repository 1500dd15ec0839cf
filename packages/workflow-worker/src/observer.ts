import { randomBytes } from "node:crypto";
import type { Engine } from "@iii-ts/core";
import type { JournalEntry, StepResult } from "@iii-ts/core/protocol";
import { type WorkerSpan, warningsOf } from "@iii-ts/core/worker";
import { Counter, countersOf } from "@iii-ts/jobs";
import { WORKER_NAME } from "./records/keys.ts";
import type { RunDraft } from "./records/run-draft.ts";

const SAMPLED_PARENT = /^00-([\da-f]{32})-([\da-f]{16})-[\da-f][13579bdf]$/;
const OTLP = { internal: 1, unset: 0, error: 2 };
const LONGEST_ERROR = 1024;

function nanoseconds(ms: number): bigint {
  return BigInt(Math.round(ms)) * 1_000_000n;
}

/** One for each step that has just ended. Like the engine's own, they hold names and ids, and no value. */
function spansOf({ address, head, appended }: RunDraft): WorkerSpan[] {
  const [, traceId, parentSpanId] = SAMPLED_PARENT.exec(head.trace?.traceparent ?? "") ?? [];
  if (!traceId) return [];
  const results = appended
    .map((text): JournalEntry => JSON.parse(text))
    .filter((entry): entry is JournalEntry<StepResult> => entry.type === "result");
  return results.map(({ kind, name, at, started_at = at, attempts, error }) => ({
    traceId,
    parentSpanId,
    spanId: randomBytes(8).toString("hex"),
    name: `${kind} ${name}`,
    kind: OTLP.internal,
    startedAt: nanoseconds(Math.min(started_at, at)),
    endedAt: nanoseconds(at),
    status: error ? { code: OTLP.error, message: error.message.slice(0, LONGEST_ERROR) } : { code: OTLP.unset },
    attributes: {
      "iii.workflow.id": address.workflow,
      "iii.workflow.run_id": address.id,
      ...(attempts !== undefined && { "iii.workflow.attempts": attempts }),
    },
    events: [],
    links: [],
  }));
}

/** Gives the function that counts, logs and traces a change to a run. */
export function observer(engine: Engine): (run: RunDraft) => void {
  const runs = new Counter("iii_workflow_runs_total", "Runs that have started, paused or ended");
  const steps = new Counter("iii_workflow_steps_total", "Steps of runs that have ended");
  countersOf(engine).push(runs, steps);
  return (run) => {
    const { address, head, statusBefore, endedSteps } = run;
    const { workflow } = address;
    if (endedSteps > 0) steps.add({ workflow }, endedSteps);
    const spans = endedSteps > 0 && engine.tracer ? spansOf(run) : [];
    if (spans.length > 0)
      engine.tracer?.forward({ resource: { "service.name": WORKER_NAME }, scope: { name: WORKER_NAME }, spans });
    if (head.status === statusBefore) return;
    if (statusBefore === undefined) runs.add({ workflow, event: "started" });
    if (head.outcome !== undefined) runs.add({ workflow, event: head.status });
    if (head.status !== "paused") return;
    const fields = { workflow, run_id: address.id, error: head.error?.message };
    warningsOf(engine.log)(fields, "A run has paused, and waits for a fix");
  };
}
