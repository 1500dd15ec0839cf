import type { StateAdapter } from "@iii-ts/core";
import type { Suite } from "../case.ts";
import { commitCases } from "./cases/commits.ts";
import { linkCases } from "./cases/links.ts";
import { listingCases } from "./cases/listing.ts";
import { messageCases } from "./cases/messages.ts";
import { outageCases } from "./cases/outage.ts";
import { randomStepCases } from "./cases/random-steps.ts";
import { restartCases } from "./cases/restart.ts";
import { sharingCases } from "./cases/sharing.ts";
import { snapshotCases } from "./cases/snapshots.ts";
import { updateCases } from "./cases/updates.ts";
import { valueCases } from "./cases/values.ts";

export const stateSuite: Suite<StateAdapter> = {
  values: valueCases,
  updates: updateCases,
  listing: listingCases,
  commits: commitCases,
  "reads, scans and lifetimes": snapshotCases,
  model: randomStepCases,
  restart: restartCases,
  "several engines": sharingCases,
  messages: messageCases,
  "lost connection": outageCases,
  "failing link": linkCases,
};
