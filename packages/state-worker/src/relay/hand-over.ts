import { type Engine, type FullQueueAdapter, type Job, type NewJob, notApplied, type Outcome } from "@iii-ts/core";
import { isRefusal, keepTrying, messageOf } from "@iii-ts/core/protocol";
import { logFailure, receiptOf, warningsOf } from "@iii-ts/core/worker";
import { afterFailedHandOver, isFinalRefusal, type JobProducer } from "@iii-ts/jobs";
import type { InheritedParcels } from "./inherited.ts";
import type { Outages } from "./outages.ts";
import { destinationOf, jobsIn, parcelOf } from "./parcel.ts";
import { RELAY_NAME } from "./shown.ts";

export interface HandOverOptions {
  engine: Engine;
  outbox: FullQueueAdapter;
  producer: JobProducer;
  outages: Outages;
  /** Set in every shard but the first. */
  inherited: InheritedParcels | undefined;
  /** How long a replay can still learn which job held its dedup key. */
  keepHolderMs: number;
}

/** Gives a parcel's jobs to the queue worker. It outlasts a backend's failures, and makes a dead letter of a refusal. */
export async function handOver(options: HandOverOptions, parcel: Job): Promise<Outcome> {
  const { log } = options.engine;
  let destination = "";
  try {
    const jobs = jobsIn(parcel);
    destination = destinationOf(jobs[0]);
    if (options.inherited && (await options.inherited.holdUp(parcel.group)))
      throw notApplied("Earlier jobs of its group, in the first shard, have yet to be handed over.");
    const outcome = await submit(options, parcel, jobs);
    options.outages.end(destination);
    return outcome;
  } catch (cause) {
    const outcome = afterFailedHandOver(options, parcel, cause);
    const fields = { destination, error: messageOf(cause) };
    if (outcome.type === "dead") {
      warningsOf(log)(fields, `A job committed with state was refused, and is a dead letter of ${RELAY_NAME}`);
    } else if (options.outages.begin(destination)) {
      warningsOf(log)(fields, "Jobs committed with state wait for the queue's backend");
    }
    return outcome;
  }
}

async function submit(options: HandOverOptions, parcel: Job, jobs: [NewJob, ...NewJob[]]): Promise<Outcome> {
  try {
    const { id, isDuplicate } = receiptOf(jobs[0], await options.producer.submit(jobs), 0);
    // After a failed hand-over, the job that has this id may be this very one.
    const isFirstTry = parcel.attempts + parcel.interruptions === 0;
    if (!isDuplicate || (id === jobs[0].id && !isFirstTry)) return { type: "done" };
    const until = options.engine.clock.now() + options.keepHolderMs;
    return { type: "done", keep: { result: JSON.stringify(id), until } };
  } catch (error) {
    if (jobs.length > 1 && isFinalRefusal(options, parcel, error)) return submitApart(options, parcel, jobs);
    throw error;
  }
}

/** Each job that is refused gets a parcel of its own, so that it alone becomes a dead letter. */
async function submitApart(options: HandOverOptions, parcel: Job, jobs: readonly NewJob[]): Promise<Outcome> {
  const { engine, outbox, producer } = options;
  const refused: NewJob[] = [];
  for (const [index, job] of jobs.entries()) {
    try {
      await producer.submit([job]);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refused.push(parcelOf(job, `${parcel.id}-${index}`));
    }
  }
  // Retrying the whole parcel would repeat the jobs that have arrived.
  let isStored = refused.length === 0;
  await keepTrying(
    async () => {
      await outbox.enqueue(refused);
      isStored = true;
    },
    () => !isStored && !engine.lifecycle.isShuttingDown,
    logFailure(engine.log, "Refused jobs wait for the state's backend"),
  );
  return isStored ? { type: "done" } : { type: "release", interrupted: false };
}
