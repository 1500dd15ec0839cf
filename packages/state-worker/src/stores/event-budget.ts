import { type FullQueueAdapter, type Job, type NewJob, notApplied } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";

const BUDGET_BYTES = 64 * MIB;
/** Roughly what a job costs in memory beside its body. */
const JOB_OVERHEAD_BYTES = 512;
const RECOUNT_EVERY_MS = 100;

function weightOf(jobs: readonly Pick<Job, "body">[]): number {
  return jobs.reduce((sum, { body }) => sum + body.length + JOB_OVERHEAD_BYTES, 0);
}

/** Bounds an outbox that lives in memory, by refusing writes rather than dropping their events. */
export class EventBudget {
  readonly #outbox: FullQueueAdapter;
  /** An overestimate: jobs that have left are noticed only by a recount. */
  #spentBytes = 0;
  #recount: Promise<void> | undefined;

  constructor(outbox: FullQueueAdapter) {
    this.#outbox = outbox;
  }

  async requireRoom(): Promise<void> {
    if (this.#spentBytes < BUDGET_BYTES) return;
    this.#recount ??= this.#count();
    await this.#recount;
    if (this.#spentBytes < BUDGET_BYTES) return;
    throw notApplied(
      `Undelivered trigger events fill the ${BUDGET_BYTES} bytes that this adapter's triggers may use. Start their worker, or discard their dead letters.`,
    );
  }

  async enqueue(jobs: readonly NewJob[]): Promise<void> {
    this.#spentBytes += weightOf(jobs);
    await this.#outbox.enqueue(jobs);
  }

  async #count(): Promise<void> {
    const { inspect, control } = this.#outbox;
    const estimate = this.#spentBytes;
    let counted = 0;
    for (const inbox of await inspect.inboxes()) {
      for (const status of ["waiting", "delayed", "running", "dead"] as const) {
        let cursor: string | undefined;
        do {
          const page = await control.list(inbox, status, { cursor, limit: 1000, maxBytes: BUDGET_BYTES });
          counted += weightOf(page.items);
          cursor = page.cursor;
        } while (cursor !== undefined);
      }
    }
    this.#spentBytes += counted - estimate;
    const allowRecount = (): void => {
      this.#recount = undefined;
    };
    // Only a verdict of full is kept, so that refused writes do not each pay for a count.
    if (this.#spentBytes < BUDGET_BYTES) allowRecount();
    else setTimeout(allowRecount, RECOUNT_EVERY_MS).unref();
  }
}
