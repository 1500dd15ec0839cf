import { isDeepStrictEqual } from "node:util";
import { type Engine, inboxKey, type Subscription } from "@iii-ts/core";
import { peerElsewhere, sharedService } from "@iii-ts/core/worker";
import { deploymentOf, type Reported } from "@iii-ts/deployment";
import { type JobSource, jobsOf } from "../directory.ts";
import { type Activity, type AttemptTotals, talliesOf } from "../running/tallies.ts";
import { functionIdOf, isEphemeral } from "../subscription-names.ts";

/** What one engine knows about jobs that no backend does. Inboxes go by `inboxKey`, and times by its own clock. */
export interface JobReport {
  startedAt: number;
  /** The functions whose jobs it can run. */
  functions: string[];
  stores: { key: string; label: string }[];
  /** The subscriptions that it consumes. `missing` has the functions that it lacks for one, and is absent unless a trigger holds it. */
  bindings: Record<string, { missing?: string[] }>;
  outcomes: Record<string, { totals: AttemptTotals; activity: Activity }>;
}

/**
 * The same on all engines that reach the same jobs. A broker has no id in its data, and engines may know it by different
 * addresses, so brokers of one adapter are taken for the same.
 */
export function storeKeyOf(engine: Engine, { backend, bindingKind }: JobSource): string {
  const { guarantees, transfer } = backend.adapter;
  if (!guarantees?.shared) return `${bindingKind} ${backend.name} ${engine.local.id}`;
  return `${bindingKind} ${transfer?.dump ? transfer.storeId : backend.name}`;
}

export function labelOf({ backend, queues }: JobSource): string {
  return `${backend.name} (${queues ? "queue" : "state"})`;
}

/** A condition may run on another engine. A job runs only on the engine that claims it. */
function missingFor(engine: Engine, source: JobSource, inbox: Subscription): string[] | undefined {
  const binding = source.bindings.find(inbox);
  if (!binding?.isHeld) return undefined;
  const isThere = (id: string): boolean =>
    engine.functions.available.has(id) || (id !== functionIdOf(inbox) && peerElsewhere(engine, id) !== undefined);
  return [...new Set(binding.functionIds)].filter((id) => !isThere(id));
}

function describeJobs(engine: Engine, startedAt: number): JobReport {
  const { sources } = jobsOf(engine);
  const report: JobReport = {
    startedAt,
    functions: [...engine.functions.available],
    stores: sources.map((source) => ({ key: storeKeyOf(engine, source), label: labelOf(source) })),
    bindings: {},
    outcomes: {},
  };
  for (const source of sources) {
    for (const inbox of source.bindings.inboxes()) {
      if (!isEphemeral(inbox)) report.bindings[inboxKey(inbox)] = { missing: missingFor(engine, source, inbox) };
    }
  }
  for (const { inbox, totals, activity } of talliesOf(engine).allTotals()) {
    if (Object.keys(activity).length > 0) report.outcomes[inboxKey(inbox)] = { totals: { ...totals }, activity };
  }
  return report;
}

export interface JobReports {
  own: JobReport;
  others: Reported<JobReport>[];
}

export function haveSameWorkers(earlier: JobReports, later: JobReports): boolean {
  const workersIn = ({ own, others }: JobReports): unknown[] =>
    [{ report: own, isCurrent: true }, ...others].map(({ report, isCurrent }) => [
      isCurrent,
      report?.functions,
      report?.bindings,
    ]);
  return isDeepStrictEqual(workersIn(earlier), workersIn(later));
}

/** Gives the function that gathers the reports of all engines. From its first use on, the others get this one's. */
export const jobReportsOf: (engine: Engine) => () => Promise<JobReports> = sharedService("job reports", (engine) => {
  const startedAt = engine.clock.now();
  const fromOthers = deploymentOf(engine).share("jobs", () => describeJobs(engine, startedAt));
  return async () => ({ others: await fromOthers(), own: describeJobs(engine, startedAt) });
});
