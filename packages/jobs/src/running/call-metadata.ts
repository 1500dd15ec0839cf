import { isJsonObject, type JobMetadata } from "@iii-ts/core/protocol";
import type { JobHeaders } from "../envelope.ts";
import { nameOf, publicJobId } from "../subscription-names.ts";
import type { RunPlan, RunSite } from "./plan.ts";

/** What a handler is told of its job. The engine's own fields win over the job's, and those over the trigger's. */
export function callMetadata(
  { inbox }: RunSite,
  { target, policy }: RunPlan,
  id: string,
  { metadata: fromJob }: JobHeaders,
  attempt: number,
): JobMetadata {
  // Settings may have been lowered since the last attempt.
  const max_attempts = Math.max(policy.max_retries, attempt);
  const own = { job_id: publicJobId(inbox, id), attempt, max_attempts, queue: nameOf(inbox) };
  const fromTrigger = target?.metadata;
  if (fromTrigger === undefined && fromJob === undefined) return own;
  const spread = isJsonObject(fromTrigger) || fromTrigger === undefined ? fromTrigger : { trigger: fromTrigger };
  return { ...spread, ...fromJob, ...own };
}
