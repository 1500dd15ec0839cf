import type { JobRow, Update } from "@iii-ts/core/adapter";

// A job's `data` is a JSON list of these fields, with `null` for one that is absent. Their order is part of the format.
// Most jobs have neither of the last two, and their lists end before them.

export function encodeRow(row: JobRow): string {
  const { seq, id, stage, functionId, priority, group, holdsPlace, follows, dedupKey, holdsKey } = row;
  const { enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, lease, bytes, limitKey, filing } = row;
  // biome-ignore format: the lines match those above
  const fields = [seq, id, stage, functionId, priority, group, holdsPlace, follows, dedupKey, holdsKey,
    enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, lease, bytes];
  return JSON.stringify(limitKey !== undefined || filing ? [...fields, limitKey, filing] : fields);
}

export function decodeRow(text: string): JobRow {
  const fields = JSON.parse(text).map((field: unknown) => field ?? undefined);
  // biome-ignore format: as in encodeRow
  const [seq, id, stage, functionId, priority, group, holdsPlace, follows, dedupKey, holdsKey,
    enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, lease, bytes, limitKey, filing] = fields;
  // biome-ignore format: as in encodeRow
  return { seq, id, stage, functionId, priority, group, holdsPlace, follows, dedupKey, holdsKey,
    enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, lease, bytes, limitKey, filing };
}

// Most changes start a run, or extend its lease. Those leave `data` as it is and set the columns `due` and `claim`,
// so that one short statement serves many jobs. While `claim` is set, the job is running, whatever `data` says.

/** What follows the `seq` in the lease, if nothing else but the run has changed. */
export function claimOf({ before, after, notes }: Update): string | undefined {
  const { seq, stage, lease } = after;
  const start = `${seq}:`;
  if (notes || stage !== "running" || !lease?.startsWith(start)) return undefined;
  let field: keyof JobRow;
  for (field in after)
    if (after[field] !== before[field] && field !== "stage" && field !== "dueAt" && field !== "lease") return undefined;
  return lease.slice(start.length);
}

export function claimed(row: JobRow, claim: string, dueAt: number): JobRow {
  return Object.assign(row, { stage: "running", dueAt, lease: `${row.seq}:${claim}` });
}
