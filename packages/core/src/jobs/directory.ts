import type { Engine } from "../engine/engine.ts";
import type { TraceContext } from "../protocol/messages.ts";
import { type Inbox, inboxKey, type NewJob } from "../queue/adapter.ts";
import { nameOf, type QueueBackend } from "./backend.ts";
import { registerCounts } from "./operations/counts.ts";
import { registerDeadLetters } from "./operations/dead-letters.ts";
import { registerJobControl } from "./operations/job-control.ts";

/** A worker's share of the engine's jobs. */
export interface JobSource {
  backend: QueueBackend;
  /** Whether an inbox in the backend is this worker's, and is one that users may see. */
  owns(inbox: Inbox): boolean;
  /** The inboxes in use on this engine, which stand in for the list of an adapter that cannot be inspected. */
  inUse(): Inbox[];
  /** Whether a job may be enqueued under this name. */
  accepts?(queue: string): boolean;
  concurrencyOf?(queue: string): number;
}

/** What the queue worker offers to workers that commit a job first and hand it over later. */
export interface JobProducer {
  /** Checks a request as `engine::queue::enqueue` would, and stores nothing. */
  prepareJob(request: unknown, trace: TraceContext): NewJob;
  /** Checks a request as `iii::durable::publish` would, and stores nothing. */
  prepareMessage(request: unknown, trace: TraceContext): NewJob;
  /** Gives each job's id, or that of the job that holds its dedup key. */
  submit(jobs: readonly NewJob[]): Promise<string[]>;
}

export interface Located {
  source: JobSource;
  inbox: Inbox;
}

/** Finds inboxes by name across workers, so that one set of functions serves queues, topics and state triggers. */
export class JobDirectory {
  producer: JobProducer | undefined;
  readonly #engine: Engine;
  readonly #sources: JobSource[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  add(source: JobSource): void {
    if (this.#sources.push(source) > 1) return;
    registerCounts(this.#engine);
    registerDeadLetters(this.#engine);
    registerJobControl(this.#engine);
  }

  async all(): Promise<Located[]> {
    return (await Promise.all(this.#sources.map((source) => inboxesOf(source)))).flat();
  }

  /** The queue and the subscriptions that exist under a name. Asks only the backends that could hold them. */
  async named(name: string): Promise<Located[]> {
    const owners = this.#sources.filter(
      (source) => source.owns({ queue: name }) || source.owns({ topic: name, subscription: "" }),
    );
    const found = await Promise.all(owners.map((source) => inboxesOf(source)));
    return found.flat().filter(({ inbox }) => nameOf(inbox) === name);
  }

  /** Where the queue of this name is, or would be. */
  queue(name: string): Located | undefined {
    const inbox = { queue: name };
    const source = this.#sources.find((each) => each.owns(inbox));
    return source && { source, inbox };
  }
}

async function inboxesOf(source: JobSource): Promise<Located[]> {
  const stored = (await source.backend.adapter.inspect?.inboxes()) ?? [];
  const unique = new Map([...stored, ...source.inUse()].map((inbox) => [inboxKey(inbox), inbox]));
  return [...unique.values()].filter((inbox) => source.owns(inbox)).map((inbox) => ({ source, inbox }));
}
