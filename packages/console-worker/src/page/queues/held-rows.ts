import type { JobRow } from "../../operations/jobs.ts";

/**
 * The dead letters that someone is reading or choosing, brought up to date by a fresh page but not moved by it.
 * One that the page lacks is gone, unless newer ones may have pushed it to the next page.
 */
export function updateHeld(held: readonly JobRow[], fresh: { jobs: readonly JobRow[]; cursor?: string }): JobRow[] {
  const pageEnd = fresh.cursor === undefined ? -Infinity : (fresh.jobs.at(-1)?.failed_at ?? Infinity);
  return held.flatMap(
    (job) => fresh.jobs.find(({ id }) => id === job.id) ?? ((job.failed_at ?? 0) <= pageEnd ? job : []),
  );
}

/** A job that is redriven and dies again keeps its id, and is another dead letter. */
export function deathOf({ id, failed_at }: JobRow): string {
  return `${failed_at} ${id}`;
}
