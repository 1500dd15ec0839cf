import { type Inbox, idOf } from "./inbox.ts";

export const OUTCOMES = ["done", "retry", "dead"] as const;
export type Outcomes = Record<(typeof OUTCOMES)[number], number>;

/** Attempts per second between two readings. */
export interface Sample extends Outcomes {
  from: number;
  to: number;
}

interface Interval {
  from: number;
  to: number;
  all: Outcomes;
  /** Only the inboxes in which something ended. */
  byId: Map<string, Outcomes>;
}

export const HISTORY_MS = 5 * 60_000;
const RECENT_MS = 30_000;
/** The readings that follow an action come too close together to give a rate. */
const SHORTEST_INTERVAL_MS = 1500;
const NOTHING: Outcomes = { done: 0, retry: 0, dead: 0 };

function outcomes(valueFor: (outcome: keyof Outcomes) => number): Outcomes {
  return { done: valueFor("done"), retry: valueFor("retry"), dead: valueFor("dead") };
}

function sumOf(all: readonly Outcomes[]): Outcomes {
  return outcomes((outcome) => all.reduce((sum, each) => sum + each[outcome], 0));
}

/** Turns the engines' running totals into rates, for as long as the page is open. */
export class Throughput {
  #intervals: Interval[] = [];
  #latestAt: number | undefined;
  /** By engine and inbox. Each engine counts from its own start, so the sum jumps when one comes or goes. */
  readonly #totals = new Map<string, Outcomes>();

  record({ now, inboxes }: { now: number; inboxes: readonly Inbox[] }): void {
    const from = this.#latestAt;
    if (from !== undefined && Math.abs(now - from) < SHORTEST_INTERVAL_MS) return;
    this.#latestAt = now;
    const byId = new Map<string, Outcomes>();
    for (const inbox of inboxes) {
      const ended = this.#endedIn(inbox);
      if (OUTCOMES.some((outcome) => ended[outcome] > 0)) byId.set(idOf(inbox), ended);
    }
    if (from === undefined || now < from) return;
    const interval: Interval = { from, to: now, all: sumOf([...byId.values()]), byId };
    this.#intervals = [...this.#intervals.filter(({ to }) => to > now - HISTORY_MS), interval];
  }

  /** Since the last reading. */
  #endedIn(inbox: Inbox): Outcomes {
    const perEngine = Object.entries(inbox.attempts_by_engine).map(([engineId, totals]) => {
      const key = `${engineId} ${idOf(inbox)}`;
      const earlier = this.#totals.get(key) ?? NOTHING;
      this.#totals.set(key, totals);
      return outcomes((outcome) => Math.max(0, totals[outcome] - earlier[outcome]));
    });
    return sumOf(perEngine);
  }

  /** Oldest first. Without an inbox, for all of them. */
  samples(inbox?: Inbox): Sample[] {
    return this.#intervals.map((each) => ({ from: each.from, to: each.to, ...rateOver([each], inbox) }));
  }

  /** `undefined` until there are two readings. */
  recent(inbox?: Inbox): Outcomes | undefined {
    const since = (this.#latestAt ?? 0) - RECENT_MS;
    const intervals = this.#intervals.filter(({ to }) => to > since);
    return intervals.length > 0 ? rateOver(intervals, inbox) : undefined;
  }
}

function rateOver(intervals: readonly Interval[], inbox: Inbox | undefined): Outcomes {
  const id = inbox && idOf(inbox);
  const seconds = intervals.reduce((sum, { from, to }) => sum + to - from, 0) / 1000;
  const ended = sumOf(intervals.map(({ all, byId }) => (id ? (byId.get(id) ?? NOTHING) : all)));
  return outcomes((outcome) => ended[outcome] / seconds);
}
