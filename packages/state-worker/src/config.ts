import { type AdapterSelection, adapterSelection, duration, flag, integer, settings, type z } from "@iii-ts/core";
import { maxValueBytes, namePatterns } from "@iii-ts/core/worker";
import { offlineRetention } from "@iii-ts/jobs";
import { allowOtherData } from "@iii-ts/maintenance";

export const WORKER_NAME = "iii-state";

export interface StateWorkerConfig {
  adapter?: AdapterSelection;
  scopes?: string[];
  shards: number;
  allow_other_data: boolean;
  max_value_bytes: number;
  triggers_enabled: boolean;
  sync_triggers: boolean;
  offline_retention: number;
  idempotency_window: number;
}

export const stateWorkerConfig: z.ZodType<StateWorkerConfig> = settings({
  adapter: adapterSelection.optional(),
  scopes: namePatterns
    .optional()
    .describe("With several entries, the scopes of this one: names, or prefixes that end in *."),
  shards: integer(1, 64)
    .default(1)
    .describe("Spreads the scopes over this many independent shards. Only iii migrate can change it later."),
  allow_other_data: allowOtherData,
  max_value_bytes: maxValueBytes,
  triggers_enabled: flag().default(true).describe("Whether writes fire state triggers."),
  sync_triggers: flag()
    .default(false)
    .describe("Makes writers wait for a state trigger's first attempt, unless the trigger says otherwise."),
  offline_retention: offlineRetention,
  idempotency_window: duration()
    .default(24 * 60 * 60_000)
    .describe("How long an idempotency key is remembered."),
});
