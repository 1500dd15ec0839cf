import type { InboxStats } from "@iii-ts/core";
import type { RunStatus } from "@iii-ts/core/protocol";

// What each fault says. The words hold no ages and no commands: every engine gives the same, and the front ends add those.

/** Jobs that no worker is there to run. A count that the backend cannot give is absent. */
export interface Absence {
  /**
   * `no_function`: no worker has the function. `not_held`: no worker holds the trigger.
   * `replaced`: none holds it though one has its function, as after a change to the trigger.
   * `apart`: the trigger is held on one engine, and its function is only on another.
   */
  reason: "no_function" | "not_held" | "replaced" | "apart";
  function_id: string;
  waiting?: number;
  delayed?: number;
  oldest_at?: number;
  /** Whether the counts are those of a sample, so that there may be more. */
  is_sampled?: boolean;
}

interface Wording {
  /** An error means that jobs are stuck until someone acts. */
  severity: "error" | "warning";
  /** A word or two, for a badge. */
  label: string;
  summary: string;
  remedy: string;
  /** The status of the jobs concerned. */
  status: "waiting" | "delayed" | "running" | "dead";
  /** When the oldest of them was enqueued, if they wait. */
  oldest_at?: number;
}

/** Something that holds up an inbox's jobs. */
export type Fault = Wording &
  (
    | ({ code: "no_worker" | "stopped" } & Absence)
    /** `may_block`: nothing else explains why jobs wait, so a dead letter may be holding up its group. */
    | { code: "dead_letters"; may_block: boolean }
    | { code: "retrying"; error?: string }
    | { code: "paused" | "backlog" | "behind" }
    /** About the runs of a workflow, and not the jobs that continue them. `error` is that of one run. */
    | { code: "paused_runs" | "unserved_runs"; workflow: string; run_status: RunStatus; error?: string }
  );

type Stats = Partial<InboxStats>;

const LONGEST_ERROR = 200;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** As `3 jobs waiting`. */
function backlogOf({ waiting, delayed }: Pick<Stats, "waiting" | "delayed">): string {
  if (waiting === undefined) return "its jobs wait";
  if (!waiting && !delayed) return "no job is waiting";
  if (!waiting) return `${counted(delayed ?? 0, "job")} delayed`;
  return `${counted(waiting, "job")} waiting${delayed ? ` and ${delayed.toLocaleString("en-US")} delayed` : ""}`;
}

function wordsFor({ reason, function_id, waiting, delayed }: Absence): [label: string, cause: string, remedy: string] {
  const needed = JSON.stringify(function_id);
  switch (reason) {
    case "no_function":
      return [
        "No worker",
        `No worker has the function ${needed}`,
        `Start the worker that registers ${needed}, or check the id's spelling. Waiting uses no attempts.`,
      ];
    case "not_held":
      return [
        waiting || delayed ? "No worker" : "Worker away",
        "No worker holds this binding",
        `Start the worker that registers ${needed}, or remove the binding if it is gone for good.`,
      ];
    case "replaced":
      return [
        "Replaced",
        `A worker has ${needed}, but no longer this trigger`,
        "If a deploy changed or dropped the trigger, remove this binding. To run its jobs first, register the old trigger again.",
      ];
    case "apart":
      return [
        "No worker",
        `The trigger is registered on one engine, and ${needed} only on another`,
        `Register the trigger in the worker that has ${needed}.`,
      ];
  }
}

export function absenceFault(absence: Absence, collecting: boolean): Fault {
  const { waiting, delayed, is_sampled } = absence;
  const [label, cause, remedy] = wordsFor(absence);
  const stop = collecting ? "" : ", and it collects no new events";
  return {
    code: collecting ? "no_worker" : "stopped",
    severity: waiting ? "error" : "warning",
    label: collecting ? label : "Stopped",
    summary: `${cause}${stop}: ${is_sampled ? "at least " : ""}${backlogOf(absence)}.`,
    remedy,
    status: delayed && !waiting ? "delayed" : "waiting",
    ...absence,
  };
}

export function deadLettersFault(stats: Stats, may_block: boolean): Fault {
  const { dead = 0 } = stats;
  const held = `, and ${backlogOf(stats)}. With on_dead: block, a dead letter holds up its group`;
  return {
    code: "dead_letters",
    severity: "error",
    label: "Dead letters",
    summary: `${counted(dead, "dead letter")}${may_block ? held : ""}.`,
    remedy: `Fix the cause, then redrive to run ${dead === 1 ? "it" : "them"} again.`,
    status: "dead",
    may_block,
  };
}

export function pausedFault(stats: Stats): Fault {
  const words = {
    summary: `Paused: ${backlogOf(stats)}.`,
    remedy: "It collects jobs and runs none until you resume it.",
  };
  return {
    code: "paused",
    severity: "warning",
    label: "Paused",
    ...words,
    status: "waiting",
    oldest_at: stats.oldestAt,
  };
}

/** `message` is that of one job's error, where jobs can be listed. */
export function retryingFault(message: string | undefined): Fault {
  const fault = { code: "retrying", severity: "warning", label: "Failing", status: "delayed" } as const;
  if (message === undefined) {
    return { ...fault, summary: "Attempts have failed lately.", remedy: "The engines' logs have the errors." };
  }
  return {
    ...fault,
    summary: "Jobs have failed, and wait to be retried.",
    remedy: "Fix the cause. If you pause it meanwhile, jobs keep their remaining attempts.",
    error: message.length > LONGEST_ERROR ? `${message.slice(0, LONGEST_ERROR).toWellFormed()}…` : message,
  };
}

/** For a backend that cannot list its jobs. */
export function backlogFault(stats: Stats, adapter: string): Fault {
  return {
    code: "backlog",
    severity: "warning",
    label: "Backlog",
    summary: `No job has finished lately: ${backlogOf(stats)}.`,
    remedy: `The ${adapter} adapter does not tell which function they need. Check that a worker has it, and that its handler does not hang.`,
    status: "waiting",
    oldest_at: stats.oldestAt,
  };
}

/** `isStill`: no attempt has ended for a long time either. */
export function behindFault(stats: Stats, isStill: boolean): Fault {
  const isIdle = stats.running === 0;
  return {
    code: "behind",
    severity: isStill ? "error" : "warning",
    label: "Behind",
    summary: `Behind${isStill ? ", and standing still" : ""}: ${backlogOf(stats)}.`,
    remedy: isIdle
      ? "Nothing is running. Look for a rate limit, or a FIFO group whose first job is delayed or dead."
      : "Add workers or raise its concurrency, and look for a handler that hangs.",
    status: isIdle ? "waiting" : "running",
    oldest_at: stats.oldestAt,
  };
}
