import {
  type Consumer,
  inboxKey,
  type Job,
  type JobRequest,
  type NewJob,
  type Outcome,
  type Subscription,
} from "@iii-ts/core";
import { isRefusal, messageOf, parseJson } from "@iii-ts/core/protocol";
import { logFailure, repeat, warningsOf } from "@iii-ts/core/worker";
import {
  afterFailedHandOver,
  groupName,
  type ParcelSite,
  serveParcels,
  subscriptionFor,
  unreadable,
} from "@iii-ts/jobs";
import { type Entries, INTAKE_NAME } from "./entries.ts";
import type { QueueEntry } from "./entry.ts";
import { type Prepared, prepareJob } from "./prepare.ts";

/** Each of its parcels has one request as its body. */
const PARCELS: Subscription = subscriptionFor(INTAKE_NAME, INTAKE_NAME, []);
const LOOK_MS = 1000;

/** Throws only refusals, since no retry could mend the text. */
function payloadOf(body: string): unknown {
  try {
    return parseJson(body);
  } catch (error) {
    throw isRefusal(error) ? error : unreadable("request", error);
  }
}

/**
 * Makes jobs of the requests that applications store in an entry's backend, by the rules of any enqueue. A request
 * that is refused, or whose queue is in another backend, becomes a parcel. Gives the function that stops.
 */
export async function serveIntake(site: ParcelSite, entries: Entries, home: QueueEntry): Promise<() => Promise<void>> {
  const { intake, inspect } = site.outbox;
  const { log } = site.engine;
  const prepare = ({ body, enqueuedAt }: JobRequest): Prepared => prepareJob(entries, payloadOf(body), {}, enqueuedAt);

  function convert(request: JobRequest): NewJob {
    try {
      const { entry, job } = prepare(request);
      if (entry === home) return home.expect(job);
      return { ...request, to: PARCELS, group: job.group && groupName(JSON.stringify([job.to, job.group])) };
    } catch {
      // The hand-over meets the same refusal, and keeps it with the dead letter.
      return { ...request, to: PARCELS };
    }
  }

  async function handOver(parcel: Job): Promise<Outcome> {
    try {
      await entries.submit([prepare(parcel).job]);
      return { type: "done" };
    } catch (cause) {
      const outcome = afterFailedHandOver(site, parcel, cause);
      const fate = outcome.type === "dead" ? "was refused, and is a dead letter of" : "waits for its queue, under";
      if (outcome.type === "dead" || parcel.attempts === 0)
        warningsOf(log)({ error: messageOf(cause) }, `A job from SQL ${fate} ${INTAKE_NAME}`);
      return outcome;
    }
  }

  // A consumer would create the inbox, which most deployments never need. A migration may bring it to any backend.
  let consumer: Promise<Consumer | undefined> = Promise.resolve(undefined);
  async function findParcels(): Promise<Consumer | undefined> {
    const isThere = (await inspect?.inboxes())?.some((inbox) => inboxKey(inbox) === inboxKey(PARCELS));
    return isThere ? serveParcels(site, PARCELS, handOver) : undefined;
  }
  const onFailure = logFailure(log, `Looking for the parcels of ${INTAKE_NAME} failed`);
  const look = (): Promise<unknown> => {
    consumer = consumer.then((known) => known ?? findParcels().catch((error) => void onFailure(error)));
    return consumer;
  };

  await look();
  const stops = intake ? [await intake.serve(convert), repeat(LOOK_MS, look, onFailure)] : [];
  return async () => {
    for (const stop of stops) stop();
    await (await consumer)?.close();
  };
}
