import type { Inbox, StoredJob } from "@iii-ts/core";
import type { JobView } from "@iii-ts/core/protocol";
import { failureOf, readableHeadersOf } from "../envelope.ts";
import { errorInKept } from "../kept-result.ts";
import { functionIdOf, nameOf, publicJobId } from "../subscription-names.ts";
import { valueOrText } from "../unreadable.ts";

function parsed(text: string | undefined): unknown {
  return text === undefined ? undefined : valueOrText(text);
}

export function viewOf(inbox: Inbox, job: StoredJob): JobView {
  const { attempts = job.attempts, ...error } = job.error === undefined ? {} : failureOf({ ...job, error: job.error });
  const result = parsed(job.result);
  const resultError = errorInKept(result);
  const headers = readableHeadersOf(job);
  return {
    message_id: publicJobId(inbox, job.id),
    queue: nameOf(inbox),
    function_id: "queue" in inbox ? (job.functionId ?? "") : functionIdOf(inbox),
    status: job.status,
    data: parsed(job.body),
    failed_attempts: job.status === "dead" ? attempts : job.attempts,
    enqueued_at: job.enqueuedAt,
    run_at: job.status === "delayed" ? job.runAt : undefined,
    failed_at: job.status === "dead" ? job.failedAt : undefined,
    priority: job.priority || undefined,
    dedup_key: job.dedupKey,
    tags: headers?.tags,
    finished_at: job.filing?.at,
    attempts: headers?.attempts,
    progress: parsed(job.progress),
    result: resultError ? undefined : result,
    error: resultError ?? ("code" in error ? error : undefined),
  };
}
