import { EngineError, type NewJob, outcomeUnknown, type Receipt, type Receipts, receipts } from "@iii-ts/core";
import { checkName, messageOf } from "@iii-ts/core/protocol";
import { fitTo, NameClaims, receiptOf } from "@iii-ts/core/worker";
import type { QueueWorkerConfig } from "./config.ts";
import { groupOfAccepted } from "./grouping/group-names.ts";
import type { Partition, Share } from "./partition.ts";

/** An entry of the worker. Its partition exists from the engine's start. */
export interface Entry {
  partition?: Partition;
}

/** Gives each queue and topic to one of the engine's queue workers. */
export class Router {
  readonly #queues = new NameClaims<Entry>("queues");
  readonly #topics = new NameClaims<Entry>("topics");

  /** An entry that lists `queues` or `topics` has only those and its declared queues. One other may have the rest. */
  claim(entry: Entry, { queues, topics, queue_configs }: QueueWorkerConfig): Share {
    const nothing = queues || topics ? [] : undefined;
    this.#queues.claim(entry, queues ?? nothing);
    this.#topics.claim(entry, topics ?? nothing);
    for (const name of Object.keys(queue_configs)) this.#queues.claimOne(entry, name, ["queue_configs", name]);
    return {
      ownsQueue: (name) => this.#queues.ownerOf(name) === entry,
      ownsTopic: (name) => this.#topics.ownerOf(name) === entry,
      listsQueue: (name) => this.#queues.isListed(name),
    };
  }

  forQueue(queue: string): Partition {
    return ownerIn(this.#queues, "queue", queue);
  }

  forTopic(topic: string): Partition {
    return ownerIn(this.#topics, "topic", topic);
  }

  /** For a job that was prepared some time ago, perhaps under another config. Throws if it no longer fits. */
  refitted(job: NewJob, now: number): NewJob {
    const partition = this.#forJob(job);
    const field = "queue" in job.to ? partition.settingsOf(job.to.queue).message_group_field : undefined;
    return fitTo(partition.backend, field === undefined ? job : { ...job, group: groupOfAccepted(job, field) }, now);
  }

  /** Jobs for several backends are stored by each on its own, so a failure may leave some stored. */
  async submit(jobs: readonly NewJob[]): Promise<Receipts> {
    const shares = new Map<Partition, NewJob[]>();
    for (const job of jobs) {
      const partition = this.#forJob(job);
      const share = shares.get(partition) ?? [];
      share.push(job);
      shares.set(partition, share);
    }
    const byJob = new Map<NewJob, Receipt>();
    await Promise.all(
      [...shares].map(async ([partition, share]) => {
        const given = await partition.submit(share);
        for (const [index, job] of share.entries()) byJob.set(job, receiptOf(job, given, index));
      }),
    ).catch((cause: unknown) => {
      throw shares.size > 1 ? outcomeUnknown(`One of several backends failed: ${messageOf(cause)}`, cause) : cause;
    });
    return receipts(jobs.map((job) => byJob.get(job) as Receipt));
  }

  #forJob({ to }: NewJob): Partition {
    return "queue" in to ? this.forQueue(to.queue) : this.forTopic(to.topic);
  }
}

function ownerIn(claims: NameClaims<Entry>, role: "queue" | "topic", name: string): Partition {
  if (name === "") throw new EngineError(`${role}_not_set`, `"${role}" is empty.`);
  checkName(`${role} name`, name);
  const partition = claims.ownerOf(name)?.partition;
  if (partition) return partition;
  throw new EngineError(
    "QUEUE_NOT_FOUND",
    `No iii-queue entry takes the ${role} ${JSON.stringify(name)}. Add it to an entry's "${role}s".`,
  );
}
