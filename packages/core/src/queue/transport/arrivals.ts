import type { Engine } from "../../engine/engine.ts";
import { notApplied } from "../../errors.ts";
import { type Deferred, deferred } from "../../timing/promises.ts";
import type { Consumer, Deliver, Inbox, NewJob, QueueAdapter } from "../adapter.ts";
import { openMemoryQueue } from "../memory/memory-queue.ts";

const STOPPED = "The engine stopped before this job ended. Deliver it again.";

/** Keeps the jobs that a transport has delivered until consumers have asked for them and finished them. */
export class Arrivals {
  readonly #queue: QueueAdapter;
  readonly #answersAtEnd: boolean;
  /** By a number of their own, because a transport may deliver a job again while it is here. */
  readonly #held = new Map<string, { id: string; ended?: Deferred<void> }>();
  #count = 0;
  #isDestroyed = false;

  constructor(engine: Engine, answersAtEnd: boolean) {
    this.#queue = openMemoryQueue(engine);
    this.#answersAtEnd = answersAtEnd;
  }

  /** Resolves when the transport may forget the job. */
  async add(to: Inbox, job: NewJob): Promise<void> {
    if (this.#isDestroyed && this.#answersAtEnd) throw notApplied(STOPPED);
    if (this.#isDestroyed) return;
    const number = String(this.#count++);
    const ended = this.#answersAtEnd ? deferred() : undefined;
    this.#held.set(number, { id: job.id, ended });
    await Promise.all([this.#queue.enqueue([{ ...job, to, id: number }]), ended?.promise]);
  }

  consume(inbox: Inbox, deliver: Deliver): Promise<Consumer> {
    return this.#queue.subscribe(inbox, async (job, lease) => {
      const held = this.#held.get(job.id);
      const outcome = await deliver({ ...job, id: held?.id ?? job.id }, lease);
      if (outcome.type === "done") {
        this.#held.delete(job.id);
        held?.ended?.resolve();
      }
      return outcome;
    });
  }

  destroy(): Promise<void> {
    this.#isDestroyed = true;
    for (const { ended } of this.#held.values()) ended?.reject(notApplied(STOPPED));
    this.#held.clear();
    return this.#queue.destroy();
  }
}
