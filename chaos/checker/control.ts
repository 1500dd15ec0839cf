import { MOST_ATTEMPTS } from "../history/entries.ts";
import { finishOf, type Operation, startsOf } from "./operations.ts";
import { LEEWAY_MS } from "./time.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** A job that was due may have been on its way to a worker, so only an earlier cancel rules a run out. */
function* checkCancel(job: Operation, { isTimeTrue }: Evidence): Iterable<Violation> {
  const due = job.time + (job.waitMs ?? 0) - LEEWAY_MS;
  const isCancelled = job.answers.some(({ cancelled, time }) => cancelled && time < due);
  if (isCancelled && job.runs.length > 0 && isTimeTrue(job.time, due)) {
    yield violation("not-withdrawn", "a cancelled job ran", job.id);
  }
}

function* checkAwait(job: Operation): Iterable<Violation> {
  for (const { outcome, code, status, value, line } of job.answers) {
    if (code === "JOB_NOT_FOUND") yield violation("lost", "a job that keeps its result was not found", job.id);
    if (outcome !== "acknowledged") continue;
    const isRight = job.fails < MOST_ATTEMPTS ? status === "done" && Object(value).echo === job.id : status === "dead";
    if (!isRight || (finishOf(job, "awaited")?.line ?? Infinity) > line) {
      yield violation("wrong-result", "a wait gave what its job had not come to", job.id);
    }
  }
}

/** A `held` job is sent only once its queue is paused. */
function* checkPause(job: Operation): Iterable<Violation> {
  const resume = job.questions.find(({ action }) => action === "resume");
  if (startsOf(job).some(({ line }) => line < (resume?.line ?? Infinity))) {
    yield violation("early", "a job ran while its queue was paused", job.id);
  }
}

export function* checkControl(evidence: Evidence): Iterable<Violation> {
  for (const job of evidence.operations.values()) {
    if (job.kind === "cancellable") yield* checkCancel(job, evidence);
    if (job.kind === "awaited") yield* checkAwait(job);
    if (job.kind === "held") yield* checkPause(job);
  }
}
