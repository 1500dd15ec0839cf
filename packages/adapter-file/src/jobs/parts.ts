import type { Clock, StoreSignals } from "@iii-ts/core";
import type { Database } from "../database/database.ts";
import type { Inboxes } from "./inboxes.ts";

/** What every piece of the job store works with. */
export interface Parts {
  database: Database;
  inboxes: Inboxes;
  clock: Clock;
  signals: StoreSignals;
}
