import {
  type Commit,
  type Consumer,
  type Engine,
  type FullQueueAdapter,
  groupName,
  type InboxStats,
  type Job,
  type JobProducer,
  LIMITS,
  MIB,
  messageOf,
  type NewJob,
  newJobId,
  type Outcome,
  type Queue,
  recoveryDelayMs,
  settlesWithin,
  waitForJob,
} from "@iii-ts/core";

export const RELAY_INBOX: Queue = { queue: "relay" };
const CONCURRENCY = 256;
const BUNDLE_BYTES = MIB;
const HANDOVER_WAIT_MS = 2000;
/** How long after a failed hand-over transactions stop waiting for theirs. */
const OUTAGE_MEMORY_MS = 5000;

/** The jobs of one lane reach their queue in commit order. */
export function laneOf({ to, group }: NewJob): string {
  return groupName(JSON.stringify(["queue" in to ? to.queue : [to.topic], group]));
}

/**
 * Carries jobs that were committed with state to the queue worker, under their own ids, for as long as it takes.
 * Each travels in a parcel: an outbox job whose body is a list of jobs, grouped by lane.
 */
export class Relay {
  readonly #engine: Engine;
  readonly #outbox: FullQueueAdapter;
  /** Parcels that may share a ride, and later the id of the parcel that each rode in. */
  readonly #rides = new WeakMap<NewJob, string>();
  readonly #arrivals = new Map<string, Promise<void>>();
  readonly #keepHolderMs: number;
  #consumer: Consumer | undefined;
  #failedAt = -Infinity;

  /** `keepHolderMs` is how long a replay can still learn which job held its dedup key. */
  constructor(engine: Engine, outbox: FullQueueAdapter, keepHolderMs: number) {
    this.#keepHolderMs = keepHolderMs;
    this.#engine = engine;
    this.#outbox = outbox;
  }

  /** An engine with no queue worker leaves the parcels to those that have one. */
  async serve(): Promise<void> {
    const { producer } = this.#engine.jobs;
    if (!producer) return;
    this.#consumer = await this.#outbox.subscribe(RELAY_INBOX, (parcel) => this.#handOver(producer, parcel));
    this.#consumer.want({ jobs: CONCURRENCY, bytes: LIMITS.messageBytes });
  }

  async close(): Promise<void> {
    await this.#consumer?.close();
  }

  /** Counts parcels, not the jobs in them. */
  stats(): Promise<InboxStats | undefined> {
    return this.#outbox.inspect.stats(RELAY_INBOX);
  }

  parcel(job: NewJob): NewJob {
    const id = newJobId();
    const parcel = { to: RELAY_INBOX, id, body: JSON.stringify([job]), enqueuedAt: job.enqueuedAt, group: laneOf(job) };
    // A job with a dedup key travels alone, because its parcel may have to keep the holder's id.
    if (job.dedupKey === undefined) this.#rides.set(parcel, id);
    return parcel;
  }

  /** A lane moves one parcel at a time, so the neighbours in each commit are packed into one. */
  bundle(batch: readonly Commit[]): readonly Commit[] {
    return batch.map((commit) => (commit.jobs.length > 1 ? { ...commit, jobs: this.#pack(commit.jobs) } : commit));
  }

  /** Waits briefly for the parcels among `jobs` to be handed over, unless the queue's backend is known to be down. */
  async arrival(jobs: readonly NewJob[]): Promise<void> {
    if (performance.now() - this.#failedAt < OUTAGE_MEMORY_MS) return;
    const ids = new Set(
      jobs.filter(({ to }) => to === RELAY_INBOX).map((parcel) => this.#rides.get(parcel) ?? parcel.id),
    );
    if (ids.size > 0) await Promise.all([...ids].map((id) => this.#arrivalOf(id)));
  }

  /** The id of the job that turned out to hold a parcel's dedup key, once that is known. */
  async holderOf(parcelId: string): Promise<string | undefined> {
    const parcel = await this.#outbox.control.get(RELAY_INBOX, parcelId).catch(() => undefined);
    return parcel?.result === undefined ? undefined : JSON.parse(parcel.result);
  }

  #arrivalOf(id: string): Promise<void> {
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
        if (!isOnTime) this.#failedAt = performance.now();
      });
      this.#arrivals.set(id, arrival);
    }
    return arrival;
  }

  #pack(jobs: readonly NewJob[]): NewJob[] {
    const packed: { first: NewJob; bodies: string[]; bytes: number }[] = [];
    const openByLane = new Map<string | undefined, (typeof packed)[number]>();
    for (const job of jobs) {
      const mayShare = this.#rides.has(job);
      let ride = mayShare ? openByLane.get(job.group) : undefined;
      if (!ride || ride.bytes + job.body.length > BUNDLE_BYTES) {
        ride = { first: job, bodies: [], bytes: 0 };
        packed.push(ride);
      }
      ride.bodies.push(job.body);
      ride.bytes += job.body.length;
      if (mayShare) {
        this.#rides.set(job, ride.first.id);
        openByLane.set(job.group, ride);
      } else if (job.to === RELAY_INBOX) openByLane.delete(job.group);
    }
    return packed.map(({ first, bodies }) =>
      bodies.length === 1 ? first : { ...first, body: `[${bodies.map((list) => list.slice(1, -1)).join(",")}]` },
    );
  }

  async #handOver(producer: JobProducer, parcel: Job): Promise<Outcome> {
    const { clock, log } = this.#engine;
    try {
      const jobs: NewJob[] = JSON.parse(parcel.body);
      const [receipt] = await producer.submit(jobs);
      this.#failedAt = -Infinity;
      if (receipt === jobs[0]?.id) return { type: "done" };
      return { type: "done", keep: { result: JSON.stringify(receipt), until: clock.now() + this.#keepHolderMs } };
    } catch (error) {
      const message = messageOf(error);
      if (this.#failedAt === -Infinity)
        log.warn({ error: message }, "Jobs committed with state wait for the queue's backend");
      this.#failedAt = performance.now();
      return {
        type: "retry",
        at: clock.now() + recoveryDelayMs(parcel.attempts + 1),
        error: JSON.stringify({ message }),
      };
    }
  }
}
