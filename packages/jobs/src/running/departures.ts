import type { Job } from "@iii-ts/core";
import { oncePerEngine } from "@iii-ts/core/worker";
import type { RunSite } from "./plan.ts";

/** More than deploys cost one job, even where a rollout moves it from one old replica to the next. */
const FREE_DEPARTURES = 20;
const MOST_REMEMBERED = 100_000;

/** By job, the least recently left first. They are not stored, so that no run of deploys adds up for long. */
const departuresOn = oncePerEngine(() => new Map<string, number>());

/**
 * Notes that a worker shut down cleanly while it ran this job. Tells whether that has happened so often that the job
 * may be the cause, as when it crashes a worker that answers a crash by shutting down.
 */
export function isLeftTooOften({ engine, inbox }: RunSite, job: Job): boolean {
  const departures = departuresOn(engine);
  const key = JSON.stringify([inbox, job.id]);
  const count = (departures.get(key) ?? 0) + 1;
  departures.delete(key);
  departures.set(key, count);
  if (departures.size > MOST_REMEMBERED) departures.delete(departures.keys().next().value as string);
  return count > FREE_DEPARTURES;
}
