import {
  type Engine,
  type Inbox,
  type InboxStats,
  inboxKey,
  type JsonObject,
  type Outcome,
  type Queue,
  type Subscription,
} from "@iii-ts/core";
import { Histogram, Listeners, type QueueBackend, sharedService } from "@iii-ts/core/worker";
import type { Bindings } from "./bindings/bindings.ts";
import { registerCounts } from "./operations/counts.ts";
import { registerDeadLetters } from "./operations/dead-letters.ts";
import { registerJobControl } from "./operations/job-control.ts";
import { registerOverview } from "./operations/overview.ts";
import { isEphemeral, nameOf } from "./subscription-names.ts";

/** `queue` for a named queue. For a binding, the name that its worker chose, such as `topic` or `cron`. */
export type InboxKind = string;

/** A worker's share of the engine's jobs: its bindings, and for a queue worker its named queues. */
export interface JobSource {
  backend: QueueBackend;
  bindings: Bindings;
  bindingKind: InboxKind;
  /** What a binding listens for, beyond its name. */
  filterOf?(inbox: Subscription): Promise<JsonObject | undefined>;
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

/** Attempts that ended, by outcome. */
export type AttemptTotals = Record<Outcome["type"], number>;

/** When this engine last ended an attempt with each outcome, and last redrove dead letters. */
type Activity = Partial<Record<Outcome["type"] | "redrive", number>>;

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
export class JobDirectory {
  /** Fires with the last totals of an inbox that this engine no longer runs. */
  readonly forgotten = new Listeners<[inbox: Inbox, totals: AttemptTotals]>();
  /** From the moment a job was due to its first delivery, for each kind that this engine's workers have. */
  readonly lag = new Map<InboxKind, Histogram>([["queue", new Histogram()]]);
  readonly #engine: Engine;
  readonly #sources: JobSource[] = [];
  readonly #totals = new Map<string, { inbox: Inbox; totals: AttemptTotals; activity: Activity }>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  add(source: JobSource): void {
    if (!this.lag.has(source.bindingKind)) this.lag.set(source.bindingKind, new Histogram());
    if (this.#sources.push(source) > 1) return;
    registerCounts(this.#engine);
    registerDeadLetters(this.#engine);
    registerJobControl(this.#engine);
    registerOverview(this.#engine);
  }

  /** This engine's running totals for an inbox, to read or to add to. */
  totalsOf(inbox: Inbox): AttemptTotals {
    const totals = this.knownTotalsOf(inbox);
    const activity = this.activityOf(inbox);
    if ("queue" in inbox || !isEphemeral(inbox)) this.#totals.set(inboxKey(inbox), { inbox, totals, activity });
    return totals;
  }

  /** Gives the function that records the end of each of an inbox's attempts. */
  recorderOf(inbox: Inbox): (outcome: Outcome) => void {
    const [totals, activity] = [this.totalsOf(inbox), this.activityOf(inbox)];
    return ({ type }) => {
      totals[type]++;
      activity[type] = this.#engine.clock.now();
    };
  }

  /** It is kept only for an inbox that has totals. */
  activityOf(inbox: Inbox): Activity {
    return this.#totals.get(inboxKey(inbox))?.activity ?? {};
  }

  /** As `totalsOf`, but only to read: it starts no count. */
  knownTotalsOf(inbox: Inbox): AttemptTotals {
    return this.#totals.get(inboxKey(inbox))?.totals ?? { done: 0, retry: 0, dead: 0, release: 0 };
  }

  forget(inbox: Inbox): void {
    const totals = this.knownTotalsOf(inbox);
    this.#totals.delete(inboxKey(inbox));
    this.forgotten.emit(inbox, totals);
  }

  /** The totals of every lasting inbox that this engine has run. No backend is asked. */
  allTotals(): Iterable<{ inbox: Inbox; totals: AttemptTotals }> {
    return this.#totals.values();
  }

  get sources(): readonly JobSource[] {
    return this.#sources;
  }

  kindOf(inbox: Inbox): InboxKind {
    return "queue" in inbox ? "queue" : (this.#sources.find((source) => owns(source, inbox))?.bindingKind ?? "topic");
  }

  async all(): Promise<Located[]> {
    return (await Promise.all(this.#sources.map((source) => inboxesOf(source)))).flat();
  }

  /** The queue and the subscriptions that exist under a name. Asks only the backends that could hold them. */
  async named(name: string): Promise<Located[]> {
    const owners = this.#sources.filter((source) => source.queues?.owns(name) || source.bindings.owns(name));
    const found = await Promise.all(owners.map((source) => inboxesOf(source)));
    return found.flat().filter(({ inbox }) => nameOf(inbox) === name);
  }

  /** Where the queue of this name is, or would be. */
  queue(name: string): Located | undefined {
    const inbox = { queue: name };
    const source = this.#sources.find((each) => owns(each, inbox));
    return source && { source, inbox };
  }
}

export async function inboxesOf(source: JobSource): Promise<Located[]> {
  const stored = (await source.backend.adapter.inspect?.inboxes()) ?? [];
  const unique = new Map(
    [...stored, ...(source.queues?.inUse() ?? []), ...source.bindings.inboxes()].map((inbox) => [
      inboxKey(inbox),
      inbox,
    ]),
  );
  return [...unique.values()].filter((inbox) => owns(source, inbox)).map((inbox) => ({ source, inbox }));
}

export const jobsOf: (engine: Engine) => JobDirectory = sharedService("jobs", (engine) => new JobDirectory(engine));
