import { type NewJob, outcomeUnknown, type Receipt, type Receipts, receipts } from "@iii-ts/core";
import { bodiesToShare } from "@iii-ts/core/adapter";
import { codeOf, messageOf } from "@iii-ts/core/protocol";
import { BATCH_BYTES, BATCH_WEIGHT, type Operation } from "../batch/operation.ts";
import { encodeJob, isInbox, type JobRow } from "./job-codec.ts";
import type { Shards } from "./shards.ts";

type Enqueued = [duplicates: [rowNumber: number, holder: string][], fanOuts: [topic: string, copies: number][]];

/** One enqueue operation, which gathers jobs until it is sent. */
interface Gathering {
  operation: Operation & { arguments: JobRow[]; texts: string[]; weight: number };
  bytes: number;
  /** By row number, the ids of the jobs that hold the rows' ids or dedup keys. */
  holders: Promise<Map<number, string>>;
}

/** The copies that a job for a topic is taken to make, unless more have been seen. */
const USUAL_FAN_OUT = 8;

/** Merges a turn's enqueue calls, so that Lua can store them with a few commands. */
export class Enqueuer {
  readonly #shards: Shards;
  readonly #open = new Map<string, Gathering>();
  readonly #wideTopics = new Map<string, number>();

  constructor(shards: Shards) {
    this.#shards = shards;
  }

  async enqueue(jobs: readonly NewJob[]): Promise<Receipts> {
    const gatherings: Gathering[] = [];
    const rowNumbers: number[] = [];
    const shared = bodiesToShare(jobs, ({ to }) => (isInbox(to) ? 1 : (this.#wideTopics.get(to.topic) ?? 2)));
    for (const job of jobs) {
      const gathering = this.#gatheringFor(this.#shards.tagOf(job.to));
      const { operation } = gathering;
      const copies = isInbox(job.to) ? 1 : (this.#wideTopics.get(job.to.topic) ?? USUAL_FAN_OUT);
      operation.weight += copies;
      gathering.bytes += job.body.length * copies;
      if (shared.includes(job.body) || job.limitKey !== undefined) operation.wantsSharing = true;
      gatherings.push(gathering);
      rowNumbers.push(operation.arguments.push(encodeJob(job, operation.texts)));
    }
    const receiptAt = (index: number, id: string, holders: Map<number, string> | undefined): Receipt => {
      const holder = holders?.get(rowNumbers[index] as number);
      return { id: holder ?? id, isDuplicate: holder !== undefined };
    };
    const [first] = gatherings;
    if (first && gatherings.every((gathering) => gathering === first)) {
      const holders = await first.holders;
      return receipts(jobs.map(({ id }, index) => receiptAt(index, id, holders)));
    }
    const holders = await allOrUnknown(gatherings.map((gathering) => gathering.holders));
    return receipts(jobs.map(({ id }, index) => receiptAt(index, id, holders[index])));
  }

  #gatheringFor(tag: string): Gathering {
    const { senders } = this.#shards;
    const open = this.#open.get(tag);
    const hasRoom = open && open.operation.weight < BATCH_WEIGHT && open.bytes < BATCH_BYTES;
    if (hasRoom && senders.isOpen(tag, open.operation)) return open;
    const operation = { name: "enqueue", arguments: [], texts: [], weight: 0, needsMemory: true, mayCreateInbox: true };
    const holders = senders
      .call<Enqueued>(tag, operation)
      .then((enqueued) => this.#accept(enqueued))
      .finally(() => {
        if (this.#open.get(tag) === gathering) this.#open.delete(tag);
      });
    const gathering: Gathering = { operation, bytes: 0, holders };
    this.#open.set(tag, gathering);
    return gathering;
  }

  #accept([duplicates, fanOuts]: Enqueued): Map<number, string> {
    for (const [topic, copies] of fanOuts) {
      if (copies > USUAL_FAN_OUT) this.#wideTopics.set(topic, copies);
      else this.#wideTopics.delete(topic);
    }
    return new Map(duplicates);
  }
}

/** A call that spans several batches is certainly not applied only if none of them was. */
async function allOrUnknown<T>(parts: Promise<T>[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(parts);
  const errors = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  const isUntouched = errors.length === parts.length && errors.every((error) => codeOf(error) === "NOT_APPLIED");
  if (errors.length === 0 || isUntouched) return Promise.all(parts);
  throw outcomeUnknown(`Some of the jobs may be stored. ${messageOf(errors[0])}`);
}
