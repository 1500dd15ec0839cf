import type { JobRow } from "@iii-ts/core/adapter";
import { STAGE_CODES } from "./schema.ts";
import { BODY_BYTES } from "./shared-bodies.ts";

const STAGES = new Map<unknown, string>(Object.entries(STAGE_CODES).map(([stage, code]) => [code, stage]));

/** Measures a job without loading its texts. */
export const BYTES = `${BODY_BYTES} + ifnull(octet_length(result), 0)`;

/** The columns of a `JobRow`, in the order of `encode` and `decode`. */
export const COLUMNS = `seq, id, stage, function_id, priority, group_name, holds_place, follows, dedup_key, holds_key,
  enqueued_at, run_at, due_at, attempts, interruptions, death, failed_at, extras`.split(/,\s+/);
export const NOTES = ["error", "progress", "result"] as const;

export type Values = (string | number | null | undefined)[];

export function encode(row: JobRow): Values {
  const { seq, id, stage, functionId, priority, group, holdsPlace, follows, dedupKey, holdsKey } = row;
  const { enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, limitKey, filing } = row;
  const extras = limitKey !== undefined || filing ? JSON.stringify({ limitKey, filing }) : undefined;
  // biome-ignore format: the lines match those of COLUMNS
  return [seq, id, STAGE_CODES[stage], functionId, priority, group, +holdsPlace, follows, dedupKey, +holdsKey,
    enqueuedAt, runAt, dueAt, attempts, interruptions, death, failedAt, extras];
}

/** The values are those of `COLUMNS`, then `BYTES`. */
export function decode(values: Values): JobRow {
  const extras: Partial<JobRow> | undefined = values[17] ? JSON.parse(values[17] as string) : undefined;
  return {
    seq: values[0],
    id: values[1],
    stage: STAGES.get(values[2]),
    functionId: values[3],
    priority: values[4],
    group: values[5] ?? undefined,
    holdsPlace: values[6] === 1,
    follows: values[7] ?? undefined,
    dedupKey: values[8] ?? undefined,
    holdsKey: values[9] === 1,
    enqueuedAt: values[10],
    runAt: values[11] ?? undefined,
    dueAt: values[12] ?? undefined,
    attempts: values[13],
    interruptions: values[14],
    death: values[15] ?? undefined,
    failedAt: values[16] ?? undefined,
    lease: undefined,
    bytes: values[18],
    limitKey: extras?.limitKey,
    filing: extras?.filing,
  } as JobRow;
}

/** Jobs mostly start and end in enqueue order, so one statement can cover a span of consecutive `seq`s. */
export function forSpans(seqs: readonly number[], visit: (first: number, last: number) => void): void {
  let first: number | undefined;
  for (const [index, seq] of seqs.entries()) {
    first ??= seq;
    if (seqs[index + 1] === seq + 1) continue;
    visit(first, seq);
    first = undefined;
  }
}
