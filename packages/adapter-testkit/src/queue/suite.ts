import type { QueueAdapter } from "@iii-ts/core";
import type { Suite } from "../case.ts";
import { controlCases } from "./cases/control.ts";
import { deadLetterCases } from "./cases/dead-letters.ts";
import { dedupCases } from "./cases/dedup.ts";
import { deliveryCases } from "./cases/delivery.ts";
import { demandCases } from "./cases/demand.ts";
import { fidelityCases } from "./cases/fidelity.ts";
import { groupCases } from "./cases/groups.ts";
import { inspectCases } from "./cases/inspect.ts";
import { lookupCases } from "./cases/lookup.ts";
import { outageCases } from "./cases/outage.ts";
import { randomFateCases } from "./cases/random-fates.ts";
import { randomStepCases } from "./cases/random-steps.ts";
import { restartCases } from "./cases/restart.ts";
import { schedulingCases } from "./cases/scheduling.ts";
import { sharingCases } from "./cases/sharing.ts";
import { topicCases } from "./cases/topics.ts";
import { transferCases } from "./cases/transfer.ts";

export const queueSuite: Suite<QueueAdapter> = {
  delivery: deliveryCases,
  fidelity: fidelityCases,
  demand: demandCases,
  topics: topicCases,
  groups: groupCases,
  scheduling: schedulingCases,
  deduplication: dedupCases,
  "dead letters": deadLetterCases,
  inspection: inspectCases,
  lookup: lookupCases,
  control: controlCases,
  transfer: transferCases,
  model: [...randomStepCases, ...randomFateCases],
  restart: restartCases,
  "several engines": sharingCases,
  "lost connection": outageCases,
};
