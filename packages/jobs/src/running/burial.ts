import type { Job, Outcome } from "@iii-ts/core";
import { keepTrying, messageOf } from "@iii-ts/core/protocol";
import { DEAD_TWIN_SUFFIX, warningsOf } from "@iii-ts/core/worker";
import { nameOf, publicJobId } from "../subscription-names.ts";
import { DEATH_HERALD, type Death } from "./death-herald.ts";
import { explainOutcome, jobFields } from "./job-log.ts";
import { offersOf } from "./offers.ts";
import { DONE, INTERRUPTED, RELEASED } from "./outcomes.ts";
import type { RunPlan, RunSite } from "./plan.ts";

/** Repeats a step that needs a backend while `isWanted`. Gives nothing if it never succeeded. */
async function insist<T>(
  { engine, inbox }: RunSite,
  job: Job,
  isWanted: () => boolean,
  step: () => Promise<T>,
): Promise<{ result: T } | undefined> {
  let succeeded: { result: T } | undefined;
  await keepTrying(
    async () => {
      succeeded = { result: await step() };
    },
    isWanted,
    (failure) =>
      warningsOf(engine.log)(
        { job_id: publicJobId(inbox, job.id), error: messageOf(failure) },
        "A dead letter waits for the backend",
      ),
  );
  return succeeded;
}

/** For an interrupted job: its outcome, if it must not run because its death is announced or may be. */
export async function earlierDeathOf(site: RunSite, job: Job, isWanted: () => boolean): Promise<Outcome | undefined> {
  const herald = site.engine.services.find(DEATH_HERALD);
  const found = await insist(site, job, isWanted, async () => herald?.findAnnounced(site, job));
  return found ? found.result : RELEASED;
}

/**
 * Announces and logs a job's death. Where the adapter keeps no dead letters, moves the job to its twin queue.
 * `isResumed` tells that the run was taken up from another engine.
 */
export async function bury(
  site: RunSite,
  plan: RunPlan,
  job: Job,
  outcome: Death,
  isResumed: boolean,
  isWanted: () => boolean,
): Promise<Outcome> {
  const herald = site.engine.services.find(DEATH_HERALD);
  let mayBeKnown = isResumed || job.interruptions > 0;
  const announced = insist(site, job, isWanted, async () => {
    const wasTried = mayBeKnown;
    mayBeKnown = true;
    await herald?.announce(site, job, outcome, wasTried);
  });
  offersOf(site.engine).announcements.add(announced);
  // Only an interrupted job is looked for among the announced.
  if (!(await announced)) return INTERRUPTED;
  const { engine, backend, inbox } = site;
  const { body, headers, enqueuedAt, functionId = plan.target?.functionId } = job;
  const id = publicJobId(inbox, job.id);
  const error = explainOutcome(outcome);
  engine.log.warn({ ...jobFields(site, plan, job), error }, "A job was dead-lettered");
  if (backend.adapter.deadLetters) return outcome;
  const twin = { to: { queue: nameOf(inbox) + DEAD_TWIN_SUFFIX }, id, body, headers, enqueuedAt, functionId };
  return (await insist(site, job, isWanted, () => backend.adapter.enqueue([twin]))) ? DONE : RELEASED;
}
