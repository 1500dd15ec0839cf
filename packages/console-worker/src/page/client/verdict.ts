import type { Verdict } from "@iii-ts/jobs";

// A list that may be incomplete has no total, and is never called empty.

/** A backend without counts hides jobs. Every other blind spot may hide workers too. */
export function listsAllWorkers(verdict: Verdict | undefined): boolean {
  return verdict?.blind_spots.every(({ code }) => code === "no_counts" || code === "uncounted_delays") ?? false;
}

export function listsAllInboxes(verdict: Verdict): boolean {
  return verdict.blind_spots.every(({ code }) => code !== "unreachable");
}
