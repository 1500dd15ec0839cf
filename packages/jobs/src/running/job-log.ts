import type { Job, JsonText } from "@iii-ts/core";
import { explain, fromErrorBody } from "@iii-ts/core/protocol";
import { warningsOf } from "@iii-ts/core/worker";
import { nameOf, publicJobId } from "../subscription-names.ts";
import type { RunPlan, RunSite } from "./plan.ts";

/** What every line about a job says of it. */
export function jobFields({ inbox }: RunSite, { target }: RunPlan, job: Job): Record<string, unknown> {
  return {
    queue: nameOf(inbox),
    function_id: job.functionId ?? target?.functionId,
    job_id: publicJobId(inbox, job.id),
  };
}

export function explainOutcome({ error }: { error: JsonText }): string {
  return explain(fromErrorBody(JSON.parse(error)));
}

/** Throttled for each queue apart, so that one in trouble hides no other. */
export function warnOfJob(site: RunSite, plan: RunPlan, job: Job, message: string, details?: object): void {
  const kind = `${message}\0${nameOf(site.inbox)}`;
  warningsOf(site.engine.log)({ ...jobFields(site, plan, job), ...details }, message, kind);
}
