import {
  type AdapterSelection,
  adapterSelection,
  duration,
  flag,
  maxValueBytes,
  namePatterns,
  offlineRetention,
  settings,
  type z,
} from "@iii-ts/core";

export const WORKER_NAME = "iii-state";

export interface StateWorkerConfig {
  adapter?: AdapterSelection;
  scopes?: string[];
  max_value_bytes: number;
  triggers_enabled: boolean;
  sync_triggers: boolean;
  offline_retention: number;
  idempotency_window: number;
}

export const stateWorkerConfig: z.ZodType<StateWorkerConfig> = settings({
  adapter: adapterSelection.optional(),
  scopes: namePatterns.optional(),
  max_value_bytes: maxValueBytes,
  triggers_enabled: flag().default(true),
  sync_triggers: flag().default(false),
  offline_retention: offlineRetention,
  idempotency_window: duration().default(24 * 60 * 60_000),
});
