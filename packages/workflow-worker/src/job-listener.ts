import { type ErrorBody, type ErrorLink, type RecordedError, toErrorBody } from "@iii-ts/core/protocol";
import type { JobEnd, JobListener } from "@iii-ts/jobs";
import type { Outcome } from "./records/chore.ts";
import type { Homes } from "./records/homes.ts";
import type { JobNote } from "./records/run-draft.ts";
import { checkSize } from "./requests.ts";
import { pauseRun } from "./runs/endings.ts";
import { watchCalls } from "./waits/purged-calls.ts";
import { settle, whileOpen } from "./waits/waits.ts";

export function recordedOf({ code, reason, message, stacktrace, chain = [] }: ErrorBody): RecordedError {
  const [thrown, ...causes] = chain;
  const link = (cause: RecordedError | undefined, error: ErrorLink): RecordedError => ({ ...error, cause });
  const cause = causes.reduceRight(link, undefined);
  return { name: "Error", message, ...thrown, code: reason ?? code, stack: stacktrace, cause };
}

function outcomeOf(end: JobEnd): Outcome {
  if ("error" in end) return { error: recordedOf(end.error), attempts: end.attempts };
  try {
    checkSize("a step's result", end.result);
    return { value: end.result, attempts: end.attempts };
  } catch (error) {
    return { error: recordedOf(toErrorBody(error)), attempts: end.attempts };
  }
}

/** Brings the results of `run.call` to their runs, and pauses a run whose activation has become a dead letter. */
export function jobListener(homes: Homes): JobListener<JobNote> {
  return {
    isWanted: (note) => !("wait" in note) || whileOpen(homes, note.wait),
    beforePurge: (queue, noteOf) => watchCalls(homes, queue, noteOf),
    async onEnd(note, end) {
      if ("wait" in note) return void (await settle(homes, note.wait, outcomeOf(end)));
      if (!("error" in end)) return;
      const home = await homes.find(note.run.workflow);
      await home?.changeIfKept(
        note.run,
        [],
        (run) => run.head.job === note.job && pauseRun(run, recordedOf(end.error)),
      );
    },
  };
}
