import { type Clock, type Engine, type Inbox, inboxKey, type Outcome } from "@iii-ts/core";
import { Histogram, Listeners, sharedService } from "@iii-ts/core/worker";
import { isEphemeral } from "../subscription-names.ts";

/** `queue` for a named queue. For a subscription, the name that its worker chose, such as `topic` or `cron`. */
export type InboxKind = string;

/** Attempts that ended, by outcome. */
export type AttemptTotals = Record<Outcome["type"], number>;

/** When this engine last ended an attempt with each outcome, last redrove dead letters, and when its latest retry is due. */
export type Activity = Partial<Record<Outcome["type"] | "redrive" | "retryDue", number>>;

interface Tally {
  inbox: Inbox;
  totals: AttemptTotals;
  activity: Activity;
}

/** What this engine has counted of the jobs that it ran. */
class Tallies {
  /** Fires with the last totals of an inbox that this engine no longer runs. */
  readonly forgotten = new Listeners<[inbox: Inbox, totals: AttemptTotals]>();
  /** From the moment a job was due to its first delivery, for each kind that this engine's workers have. */
  readonly lag = new Map<InboxKind, Histogram>([["queue", new Histogram()]]);
  readonly #tallies = new Map<string, Tally>();
  readonly #kinds: { kind: InboxKind; owns(inbox: Inbox): boolean }[] = [];
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  addKind(kind: InboxKind, owns: (inbox: Inbox) => boolean): void {
    this.#kinds.push({ kind, owns });
    if (!this.lag.has(kind)) this.lag.set(kind, new Histogram());
  }

  kindOf(inbox: Inbox): InboxKind {
    return "queue" in inbox ? "queue" : (this.#kinds.find(({ owns }) => owns(inbox))?.kind ?? "topic");
  }

  /** This engine's running totals for an inbox. */
  totalsOf(inbox: Inbox): AttemptTotals {
    return this.#tallyOf(inbox).totals;
  }

  /** Gives the function that records the end of each of an inbox's attempts. */
  recorderOf(inbox: Inbox): (outcome: Outcome) => void {
    const { totals, activity } = this.#tallyOf(inbox);
    return (outcome) => {
      totals[outcome.type]++;
      activity[outcome.type] = this.#clock.now();
      if (outcome.type === "retry") activity.retryDue = Math.max(activity.retryDue ?? 0, outcome.at);
    };
  }

  /** To add to. It is kept even if only other engines run the inbox. */
  activityOf(inbox: Inbox): Activity {
    return this.#tallyOf(inbox).activity;
  }

  forget(inbox: Inbox): void {
    const { totals } = this.#tallyOf(inbox);
    this.#tallies.delete(inboxKey(inbox));
    this.forgotten.emit(inbox, totals);
  }

  /** Those of every lasting inbox that this engine has run. No backend is asked. */
  allTotals(): Iterable<Tally> {
    return this.#tallies.values();
  }

  #tallyOf(inbox: Inbox): Tally {
    const key = inboxKey(inbox);
    const tally = this.#tallies.get(key) ?? { inbox, totals: { done: 0, retry: 0, dead: 0, release: 0 }, activity: {} };
    if ("queue" in inbox || !isEphemeral(inbox)) this.#tallies.set(key, tally);
    return tally;
  }
}

export const talliesOf: (engine: Engine) => Tallies = sharedService("job tallies", ({ clock }) => new Tallies(clock));
