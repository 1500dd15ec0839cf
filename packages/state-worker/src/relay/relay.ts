import type { Commit, Consumer, Engine, FullQueueAdapter, InboxStats, NewJob } from "@iii-ts/core";
import { MIB, settlesWithin } from "@iii-ts/core/protocol";
import { newJobId } from "@iii-ts/core/worker";
import { JOB_PRODUCER, serveParcels, waitForJob } from "@iii-ts/jobs";
import { handOver } from "./hand-over.ts";
import type { InheritedParcels } from "./inherited.ts";
import { Outages } from "./outages.ts";
import { destinationOf, parcelOf, RELAY_INBOX } from "./parcel.ts";

const BUNDLE_BYTES = MIB;
const HANDOVER_WAIT_MS = 2000;

function needsParcel({ to }: NewJob): boolean {
  return to !== RELAY_INBOX && !("subscription" in to);
}

/**
 * Carries jobs that were committed with state to the queue worker, under their own ids, for as long as it takes.
 * Each travels in a parcel.
 */
export class Relay {
  readonly #engine: Engine;
  readonly #outbox: FullQueueAdapter;
  /** The parcels that may be merged, each with the id of the parcel that holds its job: at first its own. */
  readonly #storedIds = new WeakMap<NewJob, string>();
  readonly #destinations = new WeakMap<NewJob, string>();
  readonly #outages = new Outages();
  readonly #arrivals = new Map<string, Promise<void>>();
  readonly #keepHolderMs: number;
  #consumer: Consumer | undefined;

  /** `keepHolderMs` is how long a replay can still learn which job held its dedup key. */
  constructor(engine: Engine, outbox: FullQueueAdapter, keepHolderMs: number) {
    this.#keepHolderMs = keepHolderMs;
    this.#engine = engine;
    this.#outbox = outbox;
  }

  /** An engine with no queue worker leaves the parcels to those that have one. */
  async serve(inherited?: InheritedParcels): Promise<void> {
    const [engine, outbox] = [this.#engine, this.#outbox];
    const producer = engine.services.find(JOB_PRODUCER);
    if (!producer) return;
    const options = { engine, outbox, producer, inherited, outages: this.#outages, keepHolderMs: this.#keepHolderMs };
    this.#consumer = await serveParcels(options, RELAY_INBOX, (parcel) => handOver(options, parcel));
  }

  async close(): Promise<void> {
    await this.#consumer?.close();
  }

  /** Counts parcels, not the jobs in them. */
  stats(): Promise<InboxStats | undefined> {
    return this.#outbox.inspect.stats(RELAY_INBOX);
  }

  /** A job that may turn out to be a duplicate travels alone, because its parcel then keeps the holder's id. */
  parcel(job: NewJob, mayBeDuplicate = false): NewJob {
    const id = newJobId();
    const parcel = parcelOf(job, id);
    this.#destinations.set(parcel, destinationOf(job));
    if (!mayBeDuplicate) this.#storedIds.set(parcel, id);
    return parcel;
  }

  /**
   * Puts each job that is for the queue worker into a parcel, unless it has one.
   * A group moves one parcel at a time, so the neighbours in each commit are merged into one.
   */
  bundle(batch: readonly Commit[]): readonly Commit[] {
    return batch.map((commit) =>
      commit.jobs.length > 1 || commit.jobs.some(needsParcel) ? { ...commit, jobs: this.#pack(commit.jobs) } : commit,
    );
  }

  /** Waits briefly for the parcels among `jobs` to be handed over, except to a queue that is known to be down. */
  async arrival(jobs: readonly NewJob[]): Promise<void> {
    const arrivals = new Set<Promise<void>>();
    for (const parcel of jobs) {
      const destination = this.#destinations.get(parcel);
      if (destination === undefined || this.#outages.has(destination)) continue;
      arrivals.add(this.#arrivalOf(this.#storedIds.get(parcel) ?? parcel.id, destination));
    }
    if (arrivals.size > 0) await Promise.all(arrivals);
  }

  /** The id of the job that turned out to hold the id or the dedup key of a parcel's job, once that is known. */
  async holderOf(parcelId: string): Promise<string | undefined> {
    const parcel = await this.#outbox.control.get(RELAY_INBOX, parcelId).catch(() => undefined);
    return parcel?.result === undefined ? undefined : JSON.parse(parcel.result);
  }

  #arrivalOf(id: string, destination: string): Promise<void> {
    let arrival = this.#arrivals.get(id);
    if (!arrival) {
      const wait = waitForJob(
        this.#outbox.control,
        RELAY_INBOX,
        id,
        ({ status, attempts }) => status === "done" || attempts > 0,
      );
      arrival = settlesWithin(wait.result, HANDOVER_WAIT_MS).then((isOnTime) => {
        wait.fail(undefined);
        this.#arrivals.delete(id);
        if (!isOnTime) this.#outages.begin(destination);
      });
      this.#arrivals.set(id, arrival);
    }
    return arrival;
  }

  #pack(jobs: readonly NewJob[]): NewJob[] {
    const packed: { first: NewJob; bodies: string[]; bytes: number }[] = [];
    const openByGroup = new Map<string | undefined, (typeof packed)[number]>();
    for (const given of jobs) {
      const job = needsParcel(given) ? this.parcel(given) : given;
      const mayMerge = this.#storedIds.has(job);
      let merged = mayMerge ? openByGroup.get(job.group) : undefined;
      if (!merged || merged.bytes + job.body.length > BUNDLE_BYTES) {
        merged = { first: job, bodies: [], bytes: 0 };
        packed.push(merged);
      }
      merged.bodies.push(job.body);
      merged.bytes += job.body.length;
      if (mayMerge) {
        this.#storedIds.set(job, merged.first.id);
        openByGroup.set(job.group, merged);
      } else if (job.to === RELAY_INBOX) openByGroup.delete(job.group);
    }
    return packed.map(({ first, bodies }) =>
      bodies.length === 1 ? first : { ...first, body: `[${bodies.map((list) => list.slice(1, -1)).join(",")}]` },
    );
  }
}
