import type { QueueAdapter } from "@iii-ts/core";
import type { Suite } from "../case.ts";
import { controlCases } from "./cases/control.ts";
import { deadLetterCases } from "./cases/dead-letters.ts";
import { dedupCases } from "./cases/dedup.ts";
import { deliveryCases } from "./cases/delivery.ts";
import { demandCases } from "./cases/demand.ts";
import { fidelityCases } from "./cases/fidelity.ts";
import { groupCases } from "./cases/groups.ts";
import { historyCases } from "./cases/history.ts";
import { inspectCases } from "./cases/inspect.ts";
import { keyCases } from "./cases/keys.ts";
import { linkCases } from "./cases/links.ts";
import { lookupCases } from "./cases/lookup.ts";
import { outageCases } from "./cases/outage.ts";
import { randomFateCases } from "./cases/random-fates.ts";
import { randomStepCases } from "./cases/random-steps.ts";
import { reassignCases } from "./cases/reassign.ts";
import { recordCases } from "./cases/records.ts";
import { regroupCases } from "./cases/regroup.ts";
import { restartCases } from "./cases/restart.ts";
import { resumptionCases } from "./cases/resumption.ts";
import { schedulingCases } from "./cases/scheduling.ts";
import { sharingCases } from "./cases/sharing.ts";
import { topicCases } from "./cases/topics.ts";
import { transferCases } from "./cases/transfer.ts";
import { unusedCases } from "./cases/unused.ts";

export const queueSuite: Suite<QueueAdapter> = {
  delivery: deliveryCases,
  fidelity: fidelityCases,
  demand: demandCases,
  topics: topicCases,
  groups: groupCases,
  scheduling: schedulingCases,
  "limits by key": keyCases,
  deduplication: dedupCases,
  "dead letters": deadLetterCases,
  inspection: inspectCases,
  lookup: lookupCases,
  control: controlCases,
  history: historyCases,
  regrouping: regroupCases,
  reassigning: reassignCases,
  "unused queues": unusedCases,
  records: recordCases,
  transfer: transferCases,
  model: [...randomStepCases, ...randomFateCases],
  restart: restartCases,
  resumption: resumptionCases,
  "several engines": sharingCases,
  "lost connection": outageCases,
  "failing link": linkCases,
};
