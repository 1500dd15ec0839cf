import type { Engine, InboxStats } from "@iii-ts/core";
import type { Located } from "../directory.ts";
import { failureOf } from "../envelope.ts";
import { talliesOf } from "../running/tallies.ts";
import { type Absence, sampleOf, staffingOf } from "./staffing.ts";

/** Something that holds up an inbox's jobs. An error stays until someone acts. */
export type Fault = { severity: "error" | "warning" } & (
  | ({ code: "no_worker" | "stopped" } & Absence)
  /** `may_block`: nothing else explains why jobs wait, so a dead letter may be holding up its group. */
  | { code: "dead_letters"; may_block: boolean }
  | { code: "retrying"; error?: string }
  | { code: "paused" | "backlog" | "behind" }
);

export interface Health {
  /** `unknown` where the backend tells too little to call it healthy. */
  state: "faulty" | "stopped" | "served" | "idle" | "unknown";
  /** Worst first. */
  faults: Fault[];
  /** Whether a worker is there to run its jobs. Absent where that cannot be told, as for an empty queue. */
  served?: boolean;
  /** A function that its jobs need and that no worker of this engine has. */
  missing_function?: string;
  /** Whether a worker is known to be missing, for some of its jobs or all. */
  lacks_worker: boolean;
  /** Whether its oldest job has waited long, though it is not paused and no worker is known to be missing. */
  behind: boolean;
}

const BEHIND_MS = 5 * 60_000;
const LATELY_MS = 30_000;
const LONGEST_ERROR = 200;

function clipped(message: string): string {
  return message.length > LONGEST_ERROR ? `${message.slice(0, LONGEST_ERROR).toWellFormed()}…` : message;
}

/** A subscription that has stopped collecting, and has no jobs left, needs no worker. */
function absenceFaults(absences: readonly Absence[], collecting: boolean): Fault[] {
  return absences.flatMap((absence): Fault | [] => {
    if (!collecting && !absence.waiting && !absence.delayed) return [];
    return { code: collecting ? "no_worker" : "stopped", severity: absence.waiting ? "error" : "warning", ...absence };
  });
}

/** The one judgement of an inbox. The CLI and the console only put it into words. */
export async function healthOf(engine: Engine, located: Located, stats: Partial<InboxStats>): Promise<Health> {
  const { waiting, running, dead, paused = false, collecting = true, oldestAt = Infinity } = stats;
  const now = engine.clock.now();
  const { done = -Infinity, retry = -Infinity, ...last } = talliesOf(engine).activityOf(located.inbox);
  const isMoving = now - Math.max(done, retry, last.dead ?? -Infinity) < LATELY_MS;
  const { control, inspect } = located.source.backend.adapter;
  const delayedJobs = await sampleOf(located, "delayed", stats.delayed);
  const { served, absences } = await staffingOf(engine, located, stats, delayedJobs);

  const faults = absenceFaults(absences, collecting);
  const isExplained = paused || faults.some(({ severity }) => severity === "error");
  // A redriven job keeps the time of its enqueue, though its wait has only begun.
  const behind = !isExplained && now - Math.max(oldestAt, last.redrive ?? -Infinity) > BEHIND_MS;
  const error = delayedJobs.find((job) => job.error !== undefined)?.error;
  if (dead) {
    const may_block = !isExplained && error === undefined && Boolean(waiting) && running === 0;
    faults.push({ code: "dead_letters", severity: "error", may_block });
  }
  if (paused) faults.push({ code: "paused", severity: "warning" });
  if (error !== undefined) {
    faults.push({ code: "retrying", severity: "warning", error: clipped(failureOf({ error, attempts: 0 }).message) });
  } else if (!control && now - retry < LATELY_MS) faults.push({ code: "retrying", severity: "warning" });
  if (!control && waiting && served === undefined && !isMoving) faults.push({ code: "backlog", severity: "warning" });
  if (behind) faults.push({ code: "behind", severity: "warning" });
  faults.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));

  const stateOf = (): Health["state"] => {
    if (faults.length > 0) return "faulty";
    if (!inspect) return "unknown";
    if ("topic" in located.inbox && !collecting) return "stopped";
    // A queue that its workers keep empty has no job to tell by.
    return (served ?? isMoving) ? "served" : "idle";
  };
  const missing_function = absences.find(({ reason }) => reason === "no_function")?.function_id;
  return { state: stateOf(), faults, served, missing_function, lacks_worker: absences.length > 0, behind };
}
