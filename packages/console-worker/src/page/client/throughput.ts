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

/** Turns the engine's running totals into rates, for as long as the page is open. */
export class Throughput {
  #intervals: Interval[] = [];
  #latest: { now: number; totals: Map<string, Outcomes> } | undefined;

  record({ now, inboxes }: { now: number; inboxes: readonly Inbox[] }): void {
    const before = this.#latest;
    if (before && Math.abs(now - before.now) < SHORTEST_INTERVAL_MS) return;
    this.#latest = { now, totals: new Map(inboxes.map((inbox) => [idOf(inbox), inbox.attempts])) };
    if (!before || now < before.now) return;
    const interval: Interval = { from: before.now, to: now, all: NOTHING, byId: new Map() };
    for (const [id, totals] of this.#latest.totals) {
      const earlier = before.totals.get(id) ?? NOTHING;
      // Totals start again when the engine does.
      const ended = outcomes(
        (outcome) => totals[outcome] - (totals[outcome] < earlier[outcome] ? 0 : earlier[outcome]),
      );
      if (OUTCOMES.every((outcome) => ended[outcome] === 0)) continue;
      interval.byId.set(id, ended);
      interval.all = outcomes((outcome) => interval.all[outcome] + ended[outcome]);
    }
    this.#intervals = [...this.#intervals.filter(({ to }) => to > now - HISTORY_MS), interval];
  }

  /** Oldest first. Without an inbox, for the whole engine. */
  samples(inbox?: Inbox): Sample[] {
    return this.#intervals.map((each) => ({ from: each.from, to: each.to, ...rateOver([each], inbox) }));
  }

  /** `undefined` until there are two readings. */
  recent(inbox?: Inbox): Outcomes | undefined {
    const since = (this.#latest?.now ?? 0) - RECENT_MS;
    const intervals = this.#intervals.filter(({ to }) => to > since);
    return intervals.length > 0 ? rateOver(intervals, inbox) : undefined;
  }
}

function rateOver(intervals: readonly Interval[], inbox: Inbox | undefined): Outcomes {
  const id = inbox && idOf(inbox);
  const seconds = intervals.reduce((sum, { from, to }) => sum + to - from, 0) / 1000;
  const ended = intervals.map(({ all, byId }) => (id ? (byId.get(id) ?? NOTHING) : all));
  return outcomes((outcome) => ended.reduce((sum, each) => sum + each[outcome], 0) / seconds);
}
