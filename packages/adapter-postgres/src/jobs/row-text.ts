import type { JobRow } from "@iii-ts/core/adapter";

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
