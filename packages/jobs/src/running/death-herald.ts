import type { Job, Outcome } from "@iii-ts/core";
import type { Service } from "@iii-ts/core/worker";
import type { RunSite } from "./plan.ts";

export type Death = Outcome & { type: "dead" };

/** Tells the `dead-letter` triggers of the jobs that die. Its calls may fail with their backend, and be repeated. */
export interface DeathHerald {
  /**
   * Comes before the death is stored, and makes it final. `mayBeKnown` says that an earlier run of the job was cut
   * short, perhaps after this step. `job` may lack its body.
   */
  announce(site: RunSite, job: Job, death: Death, mayBeKnown: boolean): Promise<void>;
  /** The death that was announced for this attempt of the job, but not stored. */
  findAnnounced(site: RunSite, job: Job): Promise<Death | undefined>;
}

export const DEATH_HERALD: Service<DeathHerald> = { name: "death herald", providedBy: "iii-queue" };
