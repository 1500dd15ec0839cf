import { type Inbox, inboxKey, type Job, type JobStatus, type NewJob, type StoredJob } from "@iii-ts/core";
import { LARGE_BODY_LENGTH, UNREADABLE_HEADERS } from "@iii-ts/core/adapter";

/** What queue/enqueue.lua reads. A group or a key follows an `=`, so that an empty one is not a missing one. */
export type JobRow = [
  target: string,
  id: string,
  functionId: string,
  bodyLength: number,
  /** The number of a text. A large body that other jobs may have too is a text of its own. */
  content: number | [label: number, body: number],
  group?: string,
  runAt?: number,
  priority?: number,
  dedupKey?: string | false,
  debounces?: boolean,
  limitKey?: string,
];

/** The first line of a job's content, ahead of the body: what never changes, and Lua need not give back. */
type Label = [
  enqueuedAt: number,
  functionId: string | null,
  headers: string | null,
  priority: number | null,
  dedupKey: string | null,
];

/** The result of `describeAll` in queue/inspect.lua. */
export type JobColumns = [
  ids: string[],
  contents: (string | null)[],
  details: [
    position: number,
    group: string,
    attempts: number,
    interruptions: number,
    runAt: number,
    limitKey: string,
  ][],
];
export type DescribedJob = [status: string, notes: (string | null)[], job: JobColumns, filing: string];

export const STATUS_LETTERS: Record<JobStatus, string> = {
  waiting: "w",
  delayed: "d",
  running: "r",
  dead: "x",
  done: "k",
};

/** A whole number that fits the index's fixed width. */
export function toStoredTime(time: number): number {
  return Math.min(Math.max(Math.ceil(time), 0), Number.MAX_SAFE_INTEGER);
}

export function inboxOfKey(key: string): Inbox {
  const split = key.indexOf("\0");
  return split < 0 ? { queue: key } : { topic: key.slice(0, split), subscription: key.slice(split + 1) };
}

export function isInbox(to: NewJob["to"]): to is Inbox {
  return "queue" in to || "subscription" in to;
}

function addContent(label: string, { to, body }: NewJob, texts: string[]): JobRow[4] {
  if (body.length < LARGE_BODY_LENGTH || "queue" in to) return texts.push(label + body);
  const bodyNumber = texts.lastIndexOf(body) + 1 || texts.push(body);
  return [texts.push(label), bodyNumber];
}

/** Appends the job's content to `texts`. */
export function encodeJob(job: NewJob, texts: string[]): JobRow {
  const { to, id, body, functionId, group, runAt, priority, debounceKey, dedupKey = debounceKey, limitKey } = job;
  const label: Label = [job.enqueuedAt, functionId ?? null, job.headers ?? null, priority ?? null, dedupKey ?? null];
  const row: JobRow = [
    isInbox(to) ? `@${inboxKey(to)}` : `#${to.topic}`,
    id,
    functionId ?? "",
    body.length,
    addContent(`${JSON.stringify(label)}\n`, job, texts),
  ];
  const hasOptions = runAt !== undefined || priority !== undefined || (dedupKey ?? limitKey) !== undefined;
  if (hasOptions || group !== undefined) row.push(group === undefined ? "" : `=${group}`);
  if (hasOptions) row.push(toStoredTime(runAt ?? 0), priority ?? 0, dedupKey !== undefined && `=${dedupKey}`);
  if (limitKey !== undefined) row.push(debounceKey !== undefined, `=${limitKey}`);
  else if (debounceKey !== undefined) row.push(true);
  return row;
}

/** Never throws, or one damaged job would fail every claim and every list that it is part of. */
function decodeContent(content: string): [label: Label, body: string] {
  const labelEnd = content.indexOf("\n");
  try {
    const label: Label = JSON.parse(content.slice(0, Math.max(labelEnd, 0)));
    if (typeof label[0] === "number" && isTextOrNull(label[1]) && isTextOrNull(label[2])) {
      return [label, content.slice(labelEnd + 1)];
    }
  } catch {
    // The same as a label of the wrong shape.
  }
  return [[0, null, UNREADABLE_HEADERS, null, null], content];
}

function isTextOrNull(value: unknown): boolean {
  return value === null || typeof value === "string";
}

export function decodeJobs([ids, contents, details]: JobColumns): Job[] {
  const jobs = contents.map((content, at): Job => {
    const [[enqueuedAt, functionId, headers, priority, dedupKey], body] = decodeContent(content || "");
    const job: Job = { id: ids[at] as string, body, enqueuedAt, attempts: 0, interruptions: 0 };
    if (functionId !== null) job.functionId = functionId;
    if (headers !== null) job.headers = headers;
    if (priority !== null) job.priority = priority;
    if (dedupKey !== null) job.dedupKey = dedupKey;
    return job;
  });
  for (const [position, group, attempts, interruptions, runAt, limitKey] of details) {
    const job = jobs[position - 1] as Job;
    job.attempts = attempts;
    job.interruptions = interruptions;
    if (group) job.group = group.slice(1);
    if (runAt) job.runAt = runAt;
    if (limitKey) job.limitKey = limitKey.slice(1);
  }
  return jobs;
}

export function encodeFailure(error: string, failedAt: number): string {
  return `${failedAt}\n${error}`;
}

/** As queue/jobs.lua keeps it. The time is inverted, so that the latest sorts first. */
export function encodeFiling({ at, labels }: NonNullable<StoredJob["filing"]>): string {
  return [(Number.MAX_SAFE_INTEGER - toStoredTime(at)).toString(16).padStart(14, "0"), ...labels, ""].join("\0");
}

export function decodeStoredJob([letter, [failure, progress, result], columns, filing]: DescribedJob): StoredJob {
  const status = (Object.keys(STATUS_LETTERS) as JobStatus[]).find((name) => STATUS_LETTERS[name] === letter);
  const job = { ...decodeJobs(columns)[0], status } as StoredJob;
  if (failure) {
    job.failedAt = Number.parseFloat(failure) || 0;
    job.error = failure.slice(failure.indexOf("\n") + 1);
  }
  if (progress) job.progress = progress;
  if (result) job.result = result;
  const [time, ...labels] = filing.split("\0").slice(0, -1);
  if (time) job.filing = { at: Number.MAX_SAFE_INTEGER - Number.parseInt(time, 16), labels };
  return job;
}
