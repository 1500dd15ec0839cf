import type { Tone } from "../parts/notice.tsx";
import { depthOf, type Inbox } from "./inbox.ts";
import type { Outcomes, Throughput } from "./throughput.ts";

/** Worst first. */
export const FAULTS = {
  unserved: { label: "No worker", tone: "bad" },
  dead: { label: "Dead letters", tone: "bad" },
  failing: { label: "Failing", tone: "warning" },
  paused: { label: "Paused", tone: "warning" },
  stalled: { label: "Not moving", tone: "warning" },
  behind: { label: "Behind", tone: "warning" },
  abandoned: { label: "Worker away", tone: "warning" },
} as const satisfies Record<string, { label: string; tone: Tone }>;

export type Fault = keyof typeof FAULTS;

export interface Diagnosed {
  inbox: Inbox;
  /** Worst first. */
  faults: Fault[];
}

const ORDER = Object.keys(FAULTS) as Fault[];

export function faultsOf(inbox: Inbox, recent?: Outcomes): Fault[] {
  const { served, lacks_worker, behind, waiting = 0, delayed, dead = 0, paused, collecting } = inbox;
  // Before there are rates, the totals since the engine's start stand in.
  const { done, retry } = recent && recent.done + recent.retry > 0 ? recent : inbox.attempts;
  const lately = recent ?? { ...inbox.attempts, retry: 0 };
  const found: Record<Fault, boolean> = {
    unserved: lacks_worker && depthOf(inbox) > 0,
    dead: dead > 0,
    failing: delayed === undefined ? lately.retry > lately.done : delayed > 0 && retry > done,
    paused,
    // All that can be seen on a broker, which does not tell which function its jobs are for.
    stalled: served === undefined && waiting > 0 && !paused && lately.done + lately.retry + lately.dead === 0,
    behind,
    abandoned: lacks_worker && collecting && depthOf(inbox) === 0,
  };
  return ORDER.filter((fault) => found[fault]);
}

/** What needs attention first and unused queues last. Otherwise the engine's order, so that rows stay put. */
export function diagnose({ inboxes }: { inboxes: readonly Inbox[] }, rates: Throughput): Diagnosed[] {
  const isUnused = ({ kind, attempts, waiting }: Inbox): boolean => kind === "queue" && !waiting && !attempts.done;
  const rank = ({ inbox, faults: [worst] }: Diagnosed): number =>
    worst ? ORDER.indexOf(worst) : ORDER.length + Number(isUnused(inbox));
  return inboxes
    .map((inbox) => ({ inbox, faults: faultsOf(inbox, rates.recent(inbox)) }))
    .sort((a, b) => rank(a) - rank(b));
}

export function stateOf({ inbox, faults: [worst] }: Diagnosed, recent?: Outcomes): { label: string; tone: Tone } {
  if (worst) return FAULTS[worst];
  if (inbox.kind !== "queue" && !inbox.collecting) return { label: "Stopped", tone: "quiet" };
  // A queue that its workers keep empty has no job to tell by, but its rate does.
  if (inbox.served ?? (recent && recent.done + recent.retry > 0)) return { label: "Served", tone: "good" };
  return { label: inbox.waiting === 0 ? "Idle" : "Unknown", tone: "quiet" };
}
