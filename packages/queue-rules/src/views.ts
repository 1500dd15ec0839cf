import type { JobStatus } from "@iii-ts/protocol";
import { liveConsumers } from "./consumers.ts";
import type { DeadJob, InboxStats, Job, Page, PageRequest, StoredJob } from "./jobs.ts";
import type { Round } from "./round.ts";
import { type JobRow, NO_FUNCTION, type Order, positionIn, statusOf, type Texts } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";

/** An expired result is gone for its readers, and holds its id no longer, even before a sweep reaches it. */
export function hasExpired({ stage, dueAt }: JobRow, now: number): boolean {
  return stage === "done" && (dueAt as number) <= now;
}

export function toJob(row: JobRow, { body, headers }: Texts): Job {
  const { id, enqueuedAt, attempts, interruptions } = row;
  const job: Job = { id, body, enqueuedAt, attempts, interruptions };
  if (headers !== undefined) job.headers = headers;
  if (row.functionId !== NO_FUNCTION) job.functionId = row.functionId;
  if (row.group !== undefined) job.group = row.group;
  if (row.runAt !== undefined) job.runAt = row.runAt;
  if (row.priority !== 0) job.priority = row.priority;
  if (row.dedupKey !== undefined) job.dedupKey = row.dedupKey;
  if (row.limitKey !== undefined) job.limitKey = row.limitKey;
  return job;
}

export function toStoredJob(row: JobRow, texts: Texts): StoredJob {
  const job: StoredJob = { ...toJob(row, texts), status: statusOf(row.stage) };
  if (row.failedAt !== undefined) job.failedAt = row.failedAt;
  if (row.filing) job.filing = row.filing;
  for (const note of ["error", "progress", "result"] as const) if (texts[note] !== undefined) job[note] = texts[note];
  return job;
}

export function lengthOf({ body, headers = "", error = "", progress = "", result = "" }: Texts): number {
  return body.length + headers.length + error.length + progress.length + result.length;
}

/** The first jobs of these orders together, from after a position, each with its position. */
function* firstOf(round: Round, orders: readonly Order[], limit: number, after?: number): Steps<[JobRow, number][]> {
  const found: [JobRow, number][] = [];
  for (const order of orders) {
    for (const row of yield* round.range(order, limit, after)) found.push([row, positionIn(order, row) as number]);
  }
  return found.sort((left, right) => left[1] - right[1]).slice(0, limit);
}

export function* pageOf<Item>(
  round: Round,
  orders: readonly Order[],
  { cursor, limit, maxBytes }: PageRequest,
  present: (row: JobRow, texts: Texts) => Item | undefined,
): Steps<Page<Item>> {
  const found = yield* firstOf(round, orders, limit + 1, cursor ? Number(cursor) : undefined);
  const rows = found.slice(0, limit).map(([row]) => row);
  const items: Item[] = [];
  let count = 0;
  let bytes = 0;
  for (const texts of yield* round.texts(rows, maxBytes)) {
    const item = present(rows[count++] as JobRow, texts);
    if (item) items.push(item);
    bytes += lengthOf(texts);
    if (bytes >= maxBytes) break;
  }
  return count < found.length ? { items, cursor: String(found[count - 1]?.[1]) } : { items };
}

function ordersOf(status: JobStatus): Order[] {
  return status === "waiting" ? ["ready", "behind"] : [status];
}

/** In enqueue order. */
export function* list(round: Round, status: JobStatus, page: PageRequest): Steps<Page<StoredJob>> {
  const { table } = round;
  const { exceptFunctions, limit, maxBytes } = page;
  if (status !== "waiting" || !exceptFunctions || !table.inbox || !table.readyFunctions) {
    return yield* pageOf(round, ordersOf(status), page, (row, texts) =>
      hasExpired(row, round.now) ? undefined : toStoredJob(row, texts),
    );
  }
  const functions = (yield* wait(table.readyFunctions())).filter((id) => !exceptFunctions.has(id));
  const keyed = round.inbox.keys ? yield* round.keys.next((id) => !exceptFunctions.has(id), limit + 1) : [];
  const found = keyed.concat(yield* wait(table.ready(new Set(functions), limit + 1)));
  const rows = found.toSorted((left, right) => left.seq - right.seq).slice(0, limit);
  const items = (yield* round.texts(rows, maxBytes)).map((texts, at) => toStoredJob(rows[at] as JobRow, texts));
  return items.length < found.length ? { items, cursor: String(rows[items.length - 1]?.seq) } : { items };
}

export function listDead(round: Round, page: PageRequest): Steps<Page<DeadJob>> {
  return pageOf(round, ["latestDeath"], page, (row, texts) => ({
    ...toJob(row, texts),
    error: texts.error as string,
    failedAt: row.failedAt as number,
  }));
}

/** The job as it is now, whether or not a sweep has reached it. */
export function* get(round: Round, id: string): Steps<StoredJob | undefined> {
  const [row] = yield* round.find("id", [id]);
  if (!row || hasExpired(row, round.now)) return undefined;
  const job = toStoredJob(row, (yield* round.texts([row]))[0] as Texts);
  return (row.dueAt ?? Infinity) <= round.now ? { ...job, status: "waiting" } : job;
}

export function* stats(round: Round): Steps<InboxStats | undefined> {
  if (!round.table.inbox) return undefined;
  const consumers = liveConsumers(round).length;
  const { collecting, paused, waiting, delayed, running, dead, idleSince } = round.inbox;
  const found: InboxStats = { collecting, paused, consumers, waiting, delayed, running, dead };
  if (consumers === 0 && idleSince !== undefined) found.idleMs = Math.max(round.now - idleSince, 0);
  if (waiting > 0) found.oldestAt = (yield* firstOf(round, ordersOf("waiting"), 1))[0]?.[0].enqueuedAt;
  return found;
}
