import type { Job, Outcome } from "@iii-ts/core";
import type { AttemptView } from "@iii-ts/core/protocol";
import { failureOf, readableHeadersOf } from "./envelope.ts";

// A queue's history is its finished jobs: the done ones are kept as results are, and each is filed under its labels.
// The record of its attempts travels in its headers, so it is stored in one step with each outcome.

/** With the length of a message, this keeps a job's headers small whatever its `max_retries`. */
const MOST_ATTEMPTS = 100;
const LONGEST_MESSAGE = 500;

/** Those of the jobs with all these tags and this function. The first is likely to be the rarest. */
export function labelsOf(functionId: string | undefined, tags: readonly string[] = []): string[] {
  return [...new Set(tags.map((tag) => `tag ${tag}`)), ...(functionId ? [`function ${functionId}`] : []), "all"];
}

/** Adds the attempt that has just ended to its outcome. Headers that cannot be read stay as they are. */
export function withHistory(outcome: Outcome, job: Job, attempt: Omit<AttemptView, "error">): Outcome {
  if (outcome.type === "release") return outcome;
  const headers = readableHeadersOf(job);
  const filing = { at: attempt.ended_at, labels: labelsOf(job.functionId, headers?.tags) };
  const filed = outcome.type === "retry" ? outcome : { ...outcome, filing };
  const failure = outcome.type === "done" ? undefined : failureOf({ error: outcome.error, attempts: attempt.attempt });
  // A job can die without an attempt, as after too many interruptions.
  if (!headers || (failure && failure.attempts < attempt.attempt)) return filed;
  const error = failure && { code: failure.code, message: failure.message.slice(0, LONGEST_MESSAGE).toWellFormed() };
  const attempts = [...(headers.attempts ?? []), { ...attempt, error }].slice(-MOST_ATTEMPTS);
  return { ...filed, headers: JSON.stringify({ ...headers, attempts }) };
}
