import type { Engine } from "@iii-ts/core";
import { type JobSource, jobsOf } from "../directory.ts";
import { registerCounts } from "./counts.ts";
import { registerDeadLetters } from "./dead-letters.ts";
import { registerJobControl } from "./job-control.ts";
import { registerHistory } from "./list-history.ts";
import { registerOverview } from "./overview.ts";
import { registerPurge } from "./purge.ts";

/** Shows a worker's inboxes to operators. The first source brings the functions that serve all of them. */
export function addJobSource(engine: Engine, source: JobSource): void {
  jobsOf(engine).add(source);
  if (jobsOf(engine).sources.length > 1) return;
  registerCounts(engine);
  registerDeadLetters(engine);
  registerJobControl(engine);
  registerHistory(engine);
  registerOverview(engine);
  registerPurge(engine);
}
