import { type Inbox, inboxKey, type Job, type NewJob, type Receipt, SERIAL_GROUP } from "./jobs.ts";
import { Lines, schedule } from "./lines.ts";
import { type Client, openRound, type Round } from "./round.ts";
import type { Tables } from "./row-store.ts";
import { type JobRow, NO_FUNCTION } from "./rows.ts";
import { run, type Steps, wait } from "./steps.ts";
import { hasExpired } from "./views.ts";

interface Call {
  tables: Tables;
  client: Client;
  jobs: readonly NewJob[];
  receipts: Receipt[];
}

/** The jobs of one call that are meant for one inbox, by their positions in the call. */
interface InboxJobs {
  address: Inbox;
  positions: number[];
}

function isForTopic({ to }: NewJob): boolean {
  return !("queue" in to || "subscription" in to);
}

/** Adds each job to its inbox, or a copy to each collecting subscription of its topic. */
export function* enqueue(tables: Tables, client: Client, jobs: readonly NewJob[]): Steps<Receipt[]> {
  const receipts: Receipt[] = [];
  const adding = (yield* splitByInbox(tables, jobs)).map((inbox) => addTo(inbox, { tables, client, jobs, receipts }));
  if (tables.isPipelined) yield Promise.all(adding.map((steps) => run(steps)));
  else for (const steps of adding) yield* steps;
  return jobs.map(({ id }, at) => receipts[at] ?? { id, isDuplicate: false });
}

/** Not declared inside `enqueue`: V8 keeps such a generator, with all the jobs that it sees, until a full collection. */
function* addTo({ address, positions }: InboxJobs, { tables, client, jobs, receipts }: Call): Steps<void> {
  const round = yield* openRound(tables, address, client);
  const taken = round.inbox.collecting ? positions : positions.filter((at) => !isForTopic(jobs[at] as NewJob));
  const admitted = taken.map((at) => jobs[at] as NewJob);
  const given = yield* admit(round, admitted);
  // A topic's job keeps its id if any subscription has it under that id.
  for (const [index, at] of taken.entries()) {
    if (receipts[at]?.id !== jobs[at]?.id) receipts[at] = given[index] as Receipt;
  }
  yield* round.save();
}

/** Sorted by inbox, which is the order that `Tables.open` promises. */
function* splitByInbox(tables: Tables, jobs: readonly NewJob[]): Steps<InboxJobs[]> {
  const byInbox = new Map<string, InboxJobs>();
  let topics: Map<string, Inbox[]> | undefined;
  for (const [position, job] of jobs.entries()) {
    let addresses = [job.to as Inbox];
    if (isForTopic(job)) {
      const { topic } = job.to as { topic: string };
      topics ??= new Map();
      addresses = topics.get(topic) ?? (yield* wait(tables.list(topic)));
      topics.set(topic, addresses);
    }
    for (const address of addresses) {
      const key = inboxKey(address);
      if (!byInbox.get(key)?.positions.push(position)) byInbox.set(key, { address, positions: [position] });
    }
  }
  return [...byInbox.keys()].sort().map((key) => byInbox.get(key) as InboxJobs);
}

/** Skips a job whose id the inbox holds, and then one whose dedup key it holds. A debounced job replaces the holder. */
function* admit(round: Round, jobs: readonly NewJob[]): Steps<Receipt[]> {
  const ids = jobs.map(({ id }) => id);
  const heldIds = new Set<string>();
  for (const row of yield* round.find("id", [...new Set(ids)])) {
    if (hasExpired(row, round.now)) round.delete(row);
    else heldIds.add(row.id);
  }
  const keys = jobs.map(heldKeyOf).filter((key) => key !== undefined);
  const holders = new Map<string | undefined, JobRow | NewJob>();
  for (const row of yield* round.find("heldKey", keys)) holders.set(row.dedupKey, row);
  const replacedRows: JobRow[] = [];
  const replacedJobs = new Set<NewJob>();
  const receipts = jobs.map((job): Receipt => {
    const { id } = job;
    if (heldIds.has(id)) return { id, isDuplicate: true };
    const key = heldKeyOf(job);
    const holder = holders.get(key);
    if (holder && job.debounceKey === undefined) return { id: holder.id, isDuplicate: true };
    if (holder && "stage" in holder && holder.stage === "running") round.edit(holder).holdsKey = false;
    else if (holder) {
      heldIds.delete(holder.id);
      if ("stage" in holder) replacedRows.push(holder);
      else replacedJobs.add(holder);
    }
    heldIds.add(id);
    if (key !== undefined) holders.set(key, job);
    return { id, isDuplicate: false };
  });

  const groups = jobs.map((job) => (round.inbox.serial && isForTopic(job) ? SERIAL_GROUP : job.group));
  const lines = yield* Lines.read(round, replacedRows, groups);
  for (const row of replacedRows) lines.delete(row);
  for (const [index, job] of jobs.entries()) {
    if (receipts[index]?.isDuplicate || replacedJobs.delete(job)) continue;
    const row = newRow(round, job, groups[index]);
    lines.join(row);
    schedule(row, round.now, job.runAt);
    round.add(row, { body: job.body, headers: job.headers });
  }
  return receipts;
}

function heldKeyOf({ dedupKey, debounceKey }: Pick<NewJob, "dedupKey" | "debounceKey">): string | undefined {
  return dedupKey ?? debounceKey;
}

export function newRow(round: Round, job: NewJob | Job, group: string | undefined): JobRow {
  const dedupKey = heldKeyOf(job);
  return {
    seq: round.nextSeq(),
    id: job.id,
    stage: "ready",
    functionId: job.functionId ?? NO_FUNCTION,
    priority: job.priority ?? 0,
    group,
    holdsPlace: false,
    follows: undefined,
    dedupKey,
    holdsKey: dedupKey !== undefined,
    enqueuedAt: job.enqueuedAt,
    runAt: job.runAt,
    dueAt: undefined,
    attempts: 0,
    interruptions: 0,
    death: undefined,
    failedAt: undefined,
    lease: undefined,
    bytes: job.body.length,
    limitKey: job.limitKey,
    filing: undefined,
  };
}
