import type { Job, Outcome } from "@iii-ts/core";
import { keepTrying, messageOf } from "@iii-ts/core/protocol";
import { DEAD_TWIN_SUFFIX } from "@iii-ts/core/worker";
import { nameOf, publicJobId } from "../subscription-names.ts";
import { explainOutcome, jobFields } from "./job-log.ts";
import { DONE, RELEASED } from "./outcomes.ts";
import type { RunPlan, RunSite } from "./plan.ts";

/** Logs a job's death. Where the adapter keeps no dead letters, moves the job to its twin queue while `isWanted`. */
export async function bury(
  site: RunSite,
  plan: RunPlan,
  job: Job,
  outcome: Outcome & { type: "dead" },
  isWanted: () => boolean,
): Promise<Outcome> {
  const { engine, backend, inbox } = site;
  const { body, headers, enqueuedAt, functionId = plan.target?.functionId } = job;
  const id = publicJobId(inbox, job.id);
  const error = explainOutcome(outcome);
  engine.log.warn({ ...jobFields(site, plan, job), error }, "A job was dead-lettered");
  if (backend.adapter.deadLetters) return outcome;
  let buried = RELEASED;
  const twin = { to: { queue: nameOf(inbox) + DEAD_TWIN_SUFFIX }, id, body, headers, enqueuedAt, functionId };
  await keepTrying(
    async () => {
      await backend.adapter.enqueue([twin]);
      buried = DONE;
    },
    isWanted,
    (failure) => engine.log.warn({ job_id: id, error: messageOf(failure) }, "A dead letter waits for the backend"),
  );
  return buried;
}
