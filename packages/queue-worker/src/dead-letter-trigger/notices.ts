import {
  type Engine,
  type Inbox,
  inboxKey,
  type Job,
  type NewJob,
  type Outcome,
  type StoredJob,
  type Subscription,
} from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { digest } from "@iii-ts/core/worker";
import { afterFailedHandOver, controlFor, type Death, subscriptionFor, unreadable, waitForJob } from "@iii-ts/jobs";
import type { QueueEntry } from "../entry.ts";
import { DEATHS_TOPIC } from "./topics.ts";

// A death and its event are stored apart, perhaps in different backends, so a notice joins them. It is stored first,
// and from then on the job does not run again: an engine that gets the job after a crash finds the notice, and stores
// the death. The notice publishes its event once the job has died, so a handler always finds the dead letter.

const NOTICES_NAME = `${DEATHS_TOPIC}:pending`;
export const NOTICES: Subscription = subscriptionFor(NOTICES_NAME, NOTICES_NAME, []);

/** What a notice has beside its event. Its shape is part of the data format. */
export interface Notice extends Pick<Job, "id" | "enqueuedAt" | "attempts"> {
  inbox: Inbox;
  death: Death;
  eventId: string;
  topics: string[];
}

/** How long a notice holds its slot for a death that is being stored. */
const WATCH_MS = 2000;
const LOOK_AGAIN_MS = { soonest: 250, latest: 60_000 };

/** The same for every run of one attempt. */
export function noticeIdOf(inbox: Inbox, { id, enqueuedAt, attempts }: Job): string {
  return digest(JSON.stringify([inboxKey(inbox), id, enqueuedAt, attempts]));
}

export function eventsOf(
  { eventId: id, topics }: Notice,
  event: Pick<Job, "body" | "headers" | "enqueuedAt">,
): NewJob[] {
  const { body, headers, enqueuedAt } = event;
  return topics.map((topic) => ({ to: { topic }, id, body, headers, enqueuedAt }));
}

/** The body is JSON, so that it can be listed like any job's. The event follows the notice as it is. */
export function noticeBody(notice: Notice, event: string): string {
  return `[${JSON.stringify(notice)},\n${event}]`;
}

/** Throws `UNREADABLE_JOB`. */
export function readNotice({ body }: Job): [notice: Notice, event: string] {
  const end = body.indexOf(",\n");
  try {
    return [JSON.parse(body.slice(1, end)), body.slice(end + 2, -1)];
  } catch (error) {
    throw unreadable("payload", error);
  }
}

async function hasDied(engine: Engine, { inbox, id, enqueuedAt, attempts }: Notice): Promise<boolean> {
  const control = controlFor(engine, inbox);
  if (!control) return true;
  const isOver = (job: StoredJob | undefined): boolean =>
    job?.enqueuedAt !== enqueuedAt || job.attempts !== attempts || job.status === "dead" || job.status === "done";
  const wait = waitForJob(control, inbox, id, (job) => job.status !== "running" || isOver(job));
  const hasEnded = await settlesWithin(wait.result, WATCH_MS);
  wait.fail(undefined);
  return hasEnded && isOver(await wait.result);
}

/** Never rejects. */
export async function publishNotice(engine: Engine, home: QueueEntry, stored: Job): Promise<Outcome> {
  try {
    const [notice, body] = readNotice(stored);
    if (await hasDied(engine, notice)) {
      await home.submit(eventsOf(notice, { ...stored, body }));
      return { type: "done" };
    }
    const now = engine.clock.now();
    const { soonest, latest } = LOOK_AGAIN_MS;
    const until = now + Math.min(Math.max((now - stored.enqueuedAt) / 4, soonest), latest);
    return { type: "release", interrupted: false, until };
  } catch (cause) {
    return afterFailedHandOver({ engine, outbox: home.backend.adapter }, stored, cause);
  }
}
