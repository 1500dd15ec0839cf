import { EngineError, type Job, type Outcome } from "@iii-ts/core";
import {
  abridge,
  explain,
  forbidsRetry,
  requestedDelayMs,
  requestedSnoozeMs,
  toErrorBody,
} from "@iii-ts/core/protocol";
import type { JobFailure } from "../envelope.ts";
import { backoffMs, type JobPolicy } from "../policy.ts";

export const INTERRUPTIONS_BEFORE_QUARANTINE = 3;
export const MOST_INTERRUPTIONS = 10;

export const DONE: Outcome = { type: "done" };
export const RELEASED: Outcome = { type: "release", interrupted: false };
export const INTERRUPTED: Outcome = { type: "release", interrupted: true };

function failureText(error: unknown, attempts: number): string {
  const failure: JobFailure = { ...abridge({ ...toErrorBody(error), message: explain(error) }), attempts };
  return JSON.stringify(failure);
}

export function dead(policy: JobPolicy, error: unknown, attempts: number): Outcome {
  return { type: "dead", error: failureText(error, attempts), blockGroup: policy.on_dead === "block" };
}

/** `attempts` includes the one that just failed. A snooze is no failure. */
export function afterFailure(policy: JobPolicy, error: unknown, attempts: number, now: number): Outcome {
  const { message } = toErrorBody(error);
  const snoozeMs = requestedSnoozeMs(message);
  if (snoozeMs !== undefined) return { type: "release", interrupted: false, until: now + snoozeMs };
  if (attempts >= policy.max_retries || forbidsRetry(message)) return dead(policy, error, attempts);
  const at = now + (requestedDelayMs(message) ?? backoffMs(policy, attempts));
  return { type: "retry", at, error: failureText(error, attempts) };
}

export function tooOftenInterrupted(policy: JobPolicy, job: Job): Outcome {
  const message = `The worker or engine running this job vanished ${MOST_INTERRUPTIONS} times. The job may be crashing it.`;
  return dead(policy, new EngineError("TOO_MANY_INTERRUPTIONS", message), job.attempts);
}

export function afterInterruption(policy: JobPolicy, job: Job): Outcome {
  return job.interruptions + 1 >= MOST_INTERRUPTIONS ? tooOftenInterrupted(policy, job) : INTERRUPTED;
}
