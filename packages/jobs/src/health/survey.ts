import type { InboxStats, JobStatus, StoredJob } from "@iii-ts/core";
import pLimit from "p-limit";
import { inboxesOf, type JobSource, type Located } from "../directory.ts";
import { isEphemeral } from "../subscription-names.ts";
import type { Observed } from "./staffing.ts";

/** So that a backend with thousands of queues still has room for the engine's own work. */
const READS_AT_ONCE = 64;

/** Consoles ask every few seconds, so only the front of a backlog is read: less of each, the more backlogs there are. */
const SAMPLE = { most: 250, least: 5, inAll: 5000, bytesPerJob: 1024, looksBeyond: 8 };

/** Stops at the first failure, so that a backend which is down costs one wait and not one for each inbox. */
export async function readEach<Item, Result>(
  items: readonly Item[],
  read: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(READS_AT_ONCE);
  return limit.map(items, read).finally(() => limit.clearQueue());
}

function samplerOf({ source, inbox }: Located, stats: Partial<InboxStats>, limit: number): Observed["sample"] {
  const { control } = source.backend.adapter;
  const read = new Map<JobStatus, Promise<StoredJob[]>>();
  return async (status) => {
    if (!control || !stats[status]) return [];
    const request = { limit, maxBytes: limit * SAMPLE.bytesPerJob };
    const jobs = read.get(status) ?? control.list(inbox, status, request).then(({ items }) => items);
    read.set(status, jobs);
    return jobs;
  };
}

/**
 * Looks past the front of a backlog, where the adapter can, for jobs whose functions have not been seen yet.
 * `isComplete` tells that no function with a job that is free to run was missed.
 */
async function lookBeyond(
  { source, inbox }: Located,
  front: readonly StoredJob[],
  limit: number,
): ReturnType<Observed["beyond"]> {
  const jobs: StoredJob[] = [];
  const seen = new Set(front.map(({ functionId = "" }) => functionId));
  for (let look = 0; look < SAMPLE.looksBeyond; look++) {
    const request = { limit, maxBytes: limit * SAMPLE.bytesPerJob, exceptFunctions: seen };
    const page = await source.backend.adapter.control?.list(inbox, "waiting", request);
    const fresh = page?.items.filter(({ functionId = "" }) => !seen.has(functionId)) ?? [];
    jobs.push(...fresh);
    if (page && page.cursor === undefined) return { jobs, isComplete: true };
    if (fresh.length === 0) break;
    for (const { functionId = "" } of fresh) seen.add(functionId);
  }
  return { jobs, isComplete: false };
}

/** Broadcasts end with their connections. */
export function isLasting({ inbox }: Located): boolean {
  return "queue" in inbox || !isEphemeral(inbox);
}

/** Counts the jobs of a source's lasting inboxes. */
export async function survey(source: JobSource): Promise<Omit<Observed, "crew">[]> {
  const counted = await readEach((await inboxesOf(source)).filter(isLasting), async (located) => {
    const stats: Partial<InboxStats> = (await source.backend.adapter.inspect?.stats(located.inbox)) ?? {};
    return { ...located, stats };
  });
  const backlogs = counted.filter(({ stats }) => stats.waiting || stats.delayed).length;
  const limit = Math.max(Math.min(Math.floor(SAMPLE.inAll / backlogs), SAMPLE.most), SAMPLE.least);
  return counted.map((each) => ({
    ...each,
    sample: samplerOf(each, each.stats, limit),
    beyond: (front) => lookBeyond(each, front, limit),
  }));
}
