import type { Job, Page, PageRequest, StoredJob } from "@iii-ts/core";
import { NO_FUNCTION, STATUS_OF, Stage } from "./schema.ts";
import { BODY } from "./shared-bodies.ts";

/** Selects a `JobRow`. */
export const JOB_COLUMNS = `id, ${BODY}, headers, enqueued_at, function_id, group_name, run_at, priority, dedup_key,
  attempts, interruptions`;

export type JobRow = [
  id: string,
  body: string,
  headers: string | null,
  enqueuedAt: number,
  functionId: string,
  group: string | null,
  runAt: number | null,
  priority: number,
  dedupKey: string | null,
  attempts: number,
  interruptions: number,
];

export function toJob(row: JobRow): Job {
  const [id, body, headers, enqueuedAt, functionId, group, runAt, priority, dedupKey, attempts, interruptions] = row;
  const job: Job = { id, body, enqueuedAt, attempts, interruptions };
  if (headers !== null) job.headers = headers;
  if (functionId !== NO_FUNCTION) job.functionId = functionId;
  if (group !== null) job.group = group;
  if (runAt !== null) job.runAt = runAt;
  if (priority !== 0) job.priority = priority;
  if (dedupKey !== null) job.dedupKey = dedupKey;
  return job;
}

/** Selects a `StoredRow`. */
export const STORED_COLUMNS = `stage, due_at, error, failed_at, progress, result, ${JOB_COLUMNS}`;

export type StoredRow = [
  stage: Stage,
  dueAt: number | null,
  error: string | null,
  failedAt: number | null,
  progress: string | null,
  result: string | null,
  ...job: JobRow,
];

/** The job as it is at `now`, whether or not a sweep has reached it: nothing for an expired result. */
export function toStoredJob(row: StoredRow, now: number): StoredJob | undefined {
  const [stage, dueAt, error, failedAt, progress, result, ...content] = row;
  const isDue = dueAt !== null && dueAt <= now;
  if (isDue && stage === Stage.done) return undefined;
  const job: StoredJob = { ...toJob(content), status: isDue ? "waiting" : STATUS_OF[stage] };
  if (error !== null) job.error = error;
  if (failedAt !== null) job.failedAt = failedAt;
  if (progress !== null) job.progress = progress;
  if (result !== null) job.result = result;
  return job;
}

/** Loads jobs until the page is full. `positions` holds one more than the limit, unless there are no more. */
export function fillPage<Item extends Job & Pick<StoredJob, "error" | "progress" | "result">>(
  positions: readonly number[],
  { limit, maxBytes }: PageRequest,
  load: (position: number) => Item | undefined,
): Page<Item> {
  const items: Item[] = [];
  let bytes = 0;
  for (const [index, position] of positions.entries()) {
    if (index >= limit || (bytes > 0 && bytes >= maxBytes)) return { items, cursor: String(positions[index - 1]) };
    const item = load(position);
    if (!item) continue;
    items.push(item);
    for (const text of [item.body, item.error, item.progress, item.result]) bytes += text?.length ?? 0;
  }
  return { items };
}
