import type { EngineRow } from "@iii-ts/core/worker";
import type { Reported } from "@iii-ts/deployment";
import { counted } from "./faults.ts";
import type { Health } from "./health.ts";
import type { JobReport } from "./job-report.ts";

/** Something that this engine cannot see, and where jobs may therefore be stuck. */
export interface BlindSpot {
  code:
    | "unreachable"
    | "unreachable_elsewhere"
    | "no_counts"
    | "uncounted_delays"
    | "unlisted_engine"
    | "silent_engine"
    | "separate_backend";
  summary: string;
  remedy: string;
}

/** The one judgement of the whole deployment. */
export interface Verdict {
  /** The first of these that applies. `stuck` means that some fault is an error. */
  state: "stuck" | "unknown" | "warning" | "healthy";
  summary: string;
  blind_spots: BlindSpot[];
}

function nameOf({ host, pid }: EngineRow): string {
  return `The engine on ${host} (pid ${pid})`;
}

// `backend` is a label, such as `redis (queue)`.

const OUTAGE_REMEDY = "Bring the backend back. The engine resumes by itself.";

export function unreachable(backend: string, error: string): BlindSpot {
  return { code: "unreachable", summary: `This engine cannot reach ${backend}: ${error}`, remedy: OUTAGE_REMEDY };
}

export function noCounts(backend: string): BlindSpot {
  const remedy = "Watch it with the backend's own tools, or use an adapter that has the inspect part.";
  return { code: "no_counts", summary: `${backend} cannot count its jobs.`, remedy };
}

export function uncountedDelays(backend: string): BlindSpot {
  return {
    code: "uncounted_delays",
    summary: `${backend} may hold jobs that are delayed or in backoff, and cannot tell how many or what they need.`,
    remedy: "This ends when they come due. To see such jobs, keep their queues on an adapter that counts them.",
  };
}

export function unlistedEngine(backend: string): BlindSpot {
  return {
    code: "unlisted_engine",
    summary: `An engine that is not listed takes jobs from ${backend}, and its workers are not known.`,
    remedy:
      "Give all engines the same shared state store and the same version. If an engine has just died, this ends when its lease does.",
  };
}

/** What the other engines' reports leave in the dark. */
export function blindSpotsAmong(others: readonly Reported<JobReport>[], own: JobReport): BlindSpot[] {
  return others.flatMap(({ engine, report, isCurrent }): BlindSpot[] => {
    if (!isCurrent || !report) {
      const remedy = "If it has just started, ask again. Otherwise see its log, and check the state store.";
      return [{ code: "silent_engine", summary: `${nameOf(engine)} has not said what its workers have.`, remedy }];
    }
    const separate = report.stores.filter(({ key }) => !own.stores.some((store) => store.key === key));
    return [
      ...engine.unreachable.map(
        (backend): BlindSpot => ({
          code: "unreachable_elsewhere",
          summary: `${nameOf(engine)} cannot reach ${backend}.`,
          remedy: OUTAGE_REMEDY,
        }),
      ),
      ...separate.map(
        ({ label }): BlindSpot => ({
          code: "separate_backend",
          summary: `${nameOf(engine)} keeps jobs in ${label}, which this engine does not share.`,
          remedy: "Ask that engine too, or give all engines the same shared backends.",
        }),
      ),
    ];
  });
}

/** `hasEngineProblem`: some engine reports a `problem` of its own. */
export function verdictOn(inboxes: readonly Health[], spots: readonly BlindSpot[], hasEngineProblem: boolean): Verdict {
  const blind_spots = [...new Map(spots.map((spot) => [spot.summary, spot])).values()];
  const verdict = (state: Verdict["state"], summary: string): Verdict => ({ state, summary, blind_spots });
  const faults = inboxes.flatMap((inbox) => inbox.faults);
  const errors = faults.filter(({ severity }) => severity === "error");
  const stuck = errors.every((fault) => "workflow" in fault) ? "Runs" : "Jobs";
  if (errors.length > 0)
    return verdict("stuck", `${stuck} are stuck, with ${counted(errors.length, "problem")} to fix.`);
  if (blind_spots.length > 0) return verdict("unknown", "Some jobs cannot be seen, and may be stuck.");
  const warnings = faults.length + Number(hasEngineProblem);
  if (warnings > 0) return verdict("warning", `Needs a look: ${counted(warnings, "warning")}.`);
  const isSampled = inboxes.some(({ is_sampled }) => is_sampled);
  return verdict(
    "healthy",
    isSampled ? "Nothing is stuck, as far as the front of each backlog shows." : "Nothing is stuck.",
  );
}
