import type { NewJob, Queue } from "@iii-ts/core";
import { DEAD_TWIN_SUFFIX, logFailure, type QueueBackend } from "@iii-ts/core/worker";
import { talliesOf } from "@iii-ts/jobs";
import pLimit from "p-limit";
import { RestingQueues } from "./resting-queues.ts";
import { type QueueSite, ServedQueue } from "./served-queue.ts";
import { hasWork, Usage } from "./usage.ts";

/** So that thousands of queues still leave the backend room for its jobs. */
const READS_AT_ONCE = 64;

interface InUse {
  served: ServedQueue;
  usage: Usage;
  /** Whether it keeps its runner while it is empty. */
  isPermanent: boolean;
}

/** Keeps a runner on every queue that has jobs, declared or not, so that none is stranded. Lets the others go. */
export class NamedQueues {
  readonly #site: QueueSite;
  readonly #owns: (queue: string) => boolean;
  readonly #inUse = new Map<string, InUse>();
  readonly #resting: RestingQueues;

  constructor(site: QueueSite, owns: (queue: string) => boolean) {
    this.#site = site;
    this.#owns = owns;
    this.#resting = new RestingQueues(site, (queue) => this.#run(queue));
  }

  inboxes(): Queue[] {
    return Array.from(this.#inUse.values(), ({ served }) => served.inbox);
  }

  isResting(queue: string): boolean {
    return this.#resting.names.has(queue);
  }

  async serve(permanent: readonly string[]): Promise<void> {
    for (const queue of permanent) this.#run(queue).isPermanent = true;
    await this.discover();
  }

  /** Whether a start relies on a queue's record: to find the queue, or to refuse new groups for its backlog. */
  get needsRecords(): boolean {
    const { inspect, control } = this.#site.backend.adapter;
    return !inspect || !control?.regroup;
  }

  /** For a job that is about to be stored. Gives what must happen first. */
  expect(queue: string, job: NewJob): Promise<void> | undefined {
    const { served, usage } = this.#run(queue);
    usage.add(job);
    return this.needsRecords && !served.isRecorded ? served.recordUse() : undefined;
  }

  followSettings(): void {
    for (const { served } of this.#inUse.values()) served.followSettings();
  }

  /** Starts on the queues that another engine, or an earlier one, has used. */
  async discover(): Promise<void> {
    const { backend, records } = this.#site;
    const isNew = (queue: string): boolean =>
      !this.#inUse.has(queue) && this.#owns(queue) && !isDeadTwin(backend, queue);
    for (const [queue] of records.all("in-use/")) if (isNew(queue)) this.#run(queue);
    const listed = (await backend.adapter.inspect?.inboxes()) ?? [];
    const unknown = listed.flatMap((inbox) => ("queue" in inbox && !this.isResting(inbox.queue) ? inbox.queue : []));
    await pLimit(READS_AT_ONCE).map(unknown, async (queue) => isNew(queue) && this.#resting.add(queue));
  }

  async review(): Promise<void> {
    const { engine } = this.#site;
    const now = engine.clock.now();
    const idle: InUse[] = [];
    for (const each of this.#inUse.values()) {
      const { served, usage, isPermanent } = each;
      if (!served.runner.isIdle) usage.extendTo(now);
      if (!isPermanent && usage.isIdle(now)) idle.push(each);
      // Another engine may have released the queue since this one's last job. An idle one is not announced again.
      else if (usage.takeEnqueued() && !served.isRecorded) served.recordUseSoon();
    }
    await pLimit(READS_AT_ONCE).map(idle, (each) => this.#release(each));
    await this.#resting.visitSome();
  }

  async drain(deadline: Promise<void>): Promise<void> {
    const { backend, records } = this.#site;
    const drains = [...this.#inUse].map(async ([queue, { served, usage }]) => {
      await served.end(deadline);
      if (backend.adapter.inspect || !usage.provesEmpty(backend.adapter)) return;
      this.#inUse.delete(queue);
      await records
        .put("in-use/", queue, undefined)
        .catch(logFailure(this.#site.engine.log, "Recording that a queue is empty failed", { queue }));
    });
    await Promise.all(drains);
  }

  #run(queue: string): InUse {
    const known = this.#inUse.get(queue);
    if (known) return known;
    const { engine, records } = this.#site;
    const usage = new Usage(talliesOf(engine).totalsOf({ queue }), records.get("in-use/", queue) !== undefined);
    const started = { served: new ServedQueue(this.#site, queue), usage, isPermanent: false };
    this.#inUse.set(queue, started);
    this.#resting.names.delete(queue);
    return started;
  }

  async #release({ served, usage }: InUse): Promise<void> {
    const { engine, backend, records } = this.#site;
    const { inspect } = backend.adapter;
    const { queue } = served.inbox;
    const stats = await inspect?.stats(served.inbox);
    const isEmpty = inspect ? !stats || !hasWork(stats) : usage.provesEmpty(backend.adapter);
    const now = engine.clock.now();
    if (!isEmpty || !usage.isIdle(now) || !served.runner.isIdle || engine.lifecycle.isShuttingDown) {
      return usage.extendTo(now);
    }
    this.#inUse.delete(queue);
    this.#resting.names.add(queue);
    talliesOf(engine).forget(served.inbox);
    await Promise.all([served.end(), records.put("in-use/", queue, undefined)]);
    await this.#resting.visit(queue);
  }
}

/** Such a queue runs only if the config names it, which is how its jobs are redriven. */
export function isDeadTwin({ adapter }: QueueBackend, queue: string): boolean {
  return !adapter.deadLetters && queue.endsWith(DEAD_TWIN_SUFFIX);
}
