import { notApplied } from "@iii-ts/protocol";
import type { NewJob, Receipt } from "./jobs.ts";
import { CHUNK_JOBS } from "./round.ts";
import type { EnqueueCalls } from "./row-store.ts";

type Enqueue = (jobs: readonly NewJob[]) => Promise<Receipt[]>;
/** Calls go on joining `calls` until it calls `take`, which gives their jobs. */
type Send = (take: () => NewJob[], calls: EnqueueCalls) => Promise<Receipt[]>;

function isIncomplete({ id, body, enqueuedAt }: NewJob): boolean {
  return typeof id !== "string" || typeof body !== "string" || !Number.isFinite(enqueuedAt);
}

/** Sends enqueue calls that come one after another as one, up to a chunk of jobs. */
export class Batches {
  readonly #send: Send;
  readonly #mayOverlap: boolean;
  #open: { calls: (readonly NewJob[])[]; count: number; receipts?: Promise<Receipt[]> } | undefined;
  #latest: Promise<void> = Promise.resolve();

  /** Unless batches `mayOverlap`, each is sent when the one before has ended. */
  constructor(send: Send, mayOverlap = false) {
    this.#send = send;
    this.#mayOverlap = mayOverlap;
  }

  enqueue(jobs: readonly NewJob[]): Promise<Receipt[]> {
    // Such a job would fail the other calls of its batch.
    const faulty = jobs.find(isIncomplete);
    if (faulty) {
      return Promise.reject(notApplied(`The job ${JSON.stringify(faulty.id)} lacks an id, a body or an enqueue time`));
    }
    if (!this.#open || this.#open.count >= CHUNK_JOBS) this.#open = { calls: [], count: 0 };
    const batch = this.#open;
    const first = batch.count;
    batch.calls.push(jobs);
    batch.count += jobs.length;
    batch.receipts ??= this.#start(batch.calls);
    return batch.receipts.then((all) => all.slice(first, first + jobs.length));
  }

  /** The next call starts a new batch. */
  cut(): void {
    this.#open = undefined;
  }

  #start(calls: EnqueueCalls): Promise<Receipt[]> {
    const close = (): void => {
      if (this.#open?.calls === calls) this.cut();
    };
    const take = (): NewJob[] => {
      close();
      const jobs: NewJob[] = [];
      for (const call of calls) for (const job of call) jobs.push(job);
      return jobs;
    };
    const receipts = this.#mayOverlap ? this.#send(take, calls) : this.#latest.then(() => this.#send(take, calls));
    this.#latest = receipts.then(close, close);
    return receipts;
  }
}

/** Runs one enqueue at a time. The calls that come meanwhile go together in the next. */
export function inCallOrder(enqueue: Enqueue): Enqueue {
  const batches = new Batches((take) => enqueue(take()));
  return (jobs) => batches.enqueue(jobs);
}
