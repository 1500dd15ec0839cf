import type { Job, NewJob, Queue } from "@iii-ts/core";
import { isJsonObject } from "@iii-ts/core/protocol";
import { groupName, unreadable } from "@iii-ts/jobs";

// A parcel is an outbox job whose body is a list of jobs for one queue and group. Its shape is part of the data format.

export const RELAY_INBOX: Queue = { queue: "relay" };

/** The name of the job's queue or topic. */
export function destinationOf({ to }: NewJob): string {
  return "queue" in to ? to.queue : to.topic;
}

/** Parcels of one group are handed over one at a time, so their jobs arrive in commit order. */
export function parcelGroupOf({ to, group }: NewJob): string {
  return groupName(JSON.stringify(["queue" in to ? to.queue : [to.topic], group]));
}

export function parcelOf(job: NewJob, id: string): NewJob {
  return { to: RELAY_INBOX, id, body: JSON.stringify([job]), enqueuedAt: job.enqueuedAt, group: parcelGroupOf(job) };
}

function isJob(item: unknown): item is NewJob {
  if (!isJsonObject(item) || !isJsonObject(item.to) || typeof item.enqueuedAt !== "number") return false;
  return [item.id, item.body, item.to.queue ?? item.to.topic].every((field) => typeof field === "string");
}

/** Throws `UNREADABLE_JOB`. */
export function jobsIn({ body }: Pick<Job, "body">): [NewJob, ...NewJob[]] {
  try {
    const jobs: unknown = JSON.parse(body);
    if (Array.isArray(jobs) && jobs.length > 0 && jobs.every(isJob)) return jobs as [NewJob];
    throw new Error("it is not a list of jobs");
  } catch (error) {
    throw unreadable("payload", error);
  }
}
