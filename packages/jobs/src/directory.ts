import {
  type Engine,
  type Inbox,
  type InboxStats,
  inboxKey,
  type JobControl,
  type Queue,
  type Subscription,
} from "@iii-ts/core";
import type { JsonObject } from "@iii-ts/core/protocol";
import { type QueueBackend, sharedService } from "@iii-ts/core/worker";
import type { Bindings } from "./bindings/bindings.ts";
import type { Fault } from "./health/faults.ts";
import { type InboxKind, talliesOf } from "./running/tallies.ts";
import { nameOf } from "./subscription-names.ts";

/** A worker's share of the engine's jobs: its bindings, and for a queue worker its named queues. */
export interface JobSource {
  backend: QueueBackend;
  bindings: Pick<Bindings, "owns" | "inboxes" | "find" | "stopCollecting">;
  bindingKind: InboxKind;
  /** What a subscription's trigger listens for, beyond its name. */
  filterOf?(inbox: Subscription): Promise<JsonObject | undefined>;
  /** Gives an inbox's faults, from those that its jobs show and what only this worker knows. */
  reviewFaults?(inbox: Subscription, faults: Fault[]): Promise<Fault[]>;
  /** Why operators may neither purge an inbox nor cancel its jobs, if they may not. */
  whyKept?(inbox: Subscription): string | undefined;
  /** The counts of what was committed with state and has yet to reach the queue worker. */
  relayStats?(): Promise<InboxStats | undefined>;
  queues?: {
    owns(queue: string): boolean;
    /** Whether a job may be enqueued under this name. */
    accepts(queue: string): boolean;
    /** Those that this engine runs, which stand in for the list of an adapter that cannot be inspected. */
    inUse(): Queue[];
    /** Whether it is empty and was let go, though the backend may still list it. */
    isResting(queue: string): boolean;
    concurrencyOf(queue: string): number;
  };
}

function owns({ bindings, queues }: JobSource, inbox: Inbox): boolean {
  return "queue" in inbox ? (queues?.owns(inbox.queue) ?? false) : bindings.owns(nameOf(inbox));
}

export interface Located {
  source: JobSource;
  inbox: Inbox;
}

export function kindOf({ source, inbox }: Located): InboxKind {
  return "queue" in inbox ? "queue" : source.bindingKind;
}

/** Finds inboxes by name across workers, so that one set of functions serves every kind. */
class JobDirectory {
  readonly #engine: Engine;
  readonly sources: JobSource[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  add(source: JobSource): void {
    this.sources.push(source);
    talliesOf(this.#engine).addKind(source.bindingKind, (inbox) => owns(source, inbox));
  }

  async all(): Promise<Located[]> {
    return (await Promise.all(this.sources.map((source) => inboxesOf(source)))).flat();
  }

  /** The queue and the subscriptions that exist under a name. Asks only the backends that could hold them. */
  async named(name: string): Promise<Located[]> {
    const owners = this.sources.filter((source) => source.queues?.owns(name) || source.bindings.owns(name));
    const found = await Promise.all(owners.map((source) => inboxesOf(source)));
    return found.flat().filter(({ inbox }) => nameOf(inbox) === name);
  }

  /** Where the queue of this name is, or would be. */
  queue(name: string): Located | undefined {
    const inbox = { queue: name };
    const source = this.sources.find((each) => owns(each, inbox));
    return source && { source, inbox };
  }
}

export async function inboxesOf(source: JobSource): Promise<Located[]> {
  const stored = (await source.backend.adapter.inspect?.inboxes()) ?? [];
  const known = [...stored, ...(source.queues?.inUse() ?? []), ...source.bindings.inboxes()];
  const unique = new Map(known.map((inbox) => [inboxKey(inbox), inbox]));
  return [...unique.values()].filter((inbox) => owns(source, inbox)).map((inbox) => ({ source, inbox }));
}

/** Nothing if no backend of this engine has the inbox, or that one cannot look a job up. */
export function controlFor(engine: Engine, inbox: Inbox): JobControl | undefined {
  return jobsOf(engine).sources.find((source) => owns(source, inbox))?.backend.adapter.control;
}

export const jobsOf: (engine: Engine) => JobDirectory = sharedService("jobs", (engine) => new JobDirectory(engine));
