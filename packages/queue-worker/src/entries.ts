import { EngineError, type NewJob, outcomeUnknown, type Receipt, type Receipts, receipts } from "@iii-ts/core";
import { checkName, messageOf } from "@iii-ts/core/protocol";
import { fitTo, NameClaims, receiptOf } from "@iii-ts/core/worker";
import type { QueueWorkerConfig } from "./config.ts";
import type { OwnedNames, QueueEntry } from "./entry.ts";

/** What operators know the parcels of `intake.ts` by. Each entry has its own. */
export const INTAKE_NAME = "iii.enqueue";

/** Stands for an entry of the config, which claims its names before its backend is open. */
export interface Slot {
  entry?: QueueEntry;
}

/** Gives each queue and topic to one of the engine's `iii-queue` entries. */
export class Entries {
  readonly #queues = new NameClaims<Slot>("queues");
  readonly #topics = new NameClaims<Slot>("topics");

  /** An entry that lists `queues` or `topics` has only those and its declared queues. One other may have the rest. */
  claim(slot: Slot, { queues, topics, queue_configs }: QueueWorkerConfig): OwnedNames {
    const nothing = queues || topics ? [] : undefined;
    this.#queues.claim(slot, queues ?? nothing);
    this.#topics.claim(slot, topics ?? nothing);
    for (const name of Object.keys(queue_configs)) this.#queues.claimOne(slot, name, ["queue_configs", name]);
    return {
      ownsQueue: (name) => this.#queues.ownerOf(name) === slot,
      ownsTopic: (name) => name === INTAKE_NAME || this.#topics.ownerOf(name) === slot,
      listsQueue: (name) => this.#queues.isListed(name),
    };
  }

  forQueue(queue: string): QueueEntry {
    return ownerIn(this.#queues, "queue", queue);
  }

  forTopic(topic: string): QueueEntry {
    return ownerIn(this.#topics, "topic", topic);
  }

  /** For a job that was prepared some time ago, perhaps under another config. Throws if it no longer fits. */
  refitted(job: NewJob): NewJob {
    const entry = this.#forJob(job);
    return fitTo(entry.backend, entry.regrouped(job), entry.clock.now());
  }

  /** Jobs for several backends are stored by each on its own, so a failure may leave some stored. */
  async submit(jobs: readonly NewJob[]): Promise<Receipts> {
    const shares = new Map<QueueEntry, NewJob[]>();
    for (const job of jobs) {
      const entry = this.#forJob(job);
      const share = shares.get(entry) ?? [];
      share.push(job);
      shares.set(entry, share);
    }
    const byJob = new Map<NewJob, Receipt>();
    await Promise.all(
      [...shares].map(async ([entry, share]) => {
        const given = await entry.submit(share);
        for (const [index, job] of share.entries()) byJob.set(job, receiptOf(job, given, index));
      }),
    ).catch((cause: unknown) => {
      throw shares.size > 1 ? outcomeUnknown(`One of several backends failed: ${messageOf(cause)}`, cause) : cause;
    });
    return receipts(jobs.map((job) => byJob.get(job) as Receipt));
  }

  #forJob({ to }: NewJob): QueueEntry {
    return "queue" in to ? this.forQueue(to.queue) : this.forTopic(to.topic);
  }
}

function ownerIn(claims: NameClaims<Slot>, role: "queue" | "topic", name: string): QueueEntry {
  if (name === "") throw new EngineError(`${role}_not_set`, `"${role}" is empty.`);
  checkName(`${role} name`, name);
  const entry = claims.ownerOf(name)?.entry;
  if (entry) return entry;
  throw new EngineError(
    "QUEUE_NOT_FOUND",
    `No iii-queue entry takes the ${role} ${JSON.stringify(name)}. Add it to an entry's "${role}s".`,
  );
}
