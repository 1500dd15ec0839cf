import type { Fault } from "@iii-ts/jobs";
import type { Inbox } from "../client/inbox.ts";
import type { Tone } from "../parts/notice.tsx";

const LABELS: Record<Inbox["state"], string> = {
  faulty: "Faulty",
  stopped: "Stopped",
  served: "Served",
  idle: "Idle",
  unknown: "Unknown",
};

export function toneOf({ severity }: Fault): Tone {
  return severity === "error" ? "bad" : "warning";
}

export function badgeOf({ state, faults: [worst] }: Inbox): { label: string; tone: Tone } {
  if (!worst) return { label: LABELS[state], tone: state === "served" ? "good" : "quiet" };
  return { label: worst.label, tone: toneOf(worst) };
}

function rankOf({ kind, attempts, waiting, faults: [worst] }: Inbox): number {
  if (worst) return worst.severity === "error" ? 0 : 1;
  return kind === "queue" && !waiting && !attempts.done ? 3 : 2;
}

/** What needs attention first and unused queues last. Otherwise the engine's order, so that rows stay put. */
export function worstFirst(inboxes: readonly Inbox[] = []): Inbox[] {
  return inboxes.toSorted((a, b) => rankOf(a) - rankOf(b));
}
