import type { Duration } from "@iii-ts/protocol";
import { only } from "../option-checks.ts";
import type { DefinitionOptions, EnqueueOptions } from "./functions.ts";
import type { HistoryOptions } from "./jobs.ts";
import type { WatchOptions, WriteOptions } from "./scope-types.ts";
import type { TransactionOptions } from "./transaction.ts";
import type { DeadLetterFilter, ScheduleOptions, TriggerOptions } from "./triggers.ts";

const triggerOptions = { condition_function_id: true, queue_config: true } as const;
const jobSettings = { max_retries: true, backoff_ms: true, timeout_ms: true } as const;

export const checkOptions = {
  defineFunction: only<DefinitionOptions<unknown, unknown, unknown, unknown>>("defineFunction", {
    queue: true,
    description: true,
    payload: true,
    result: true,
    ...jobSettings,
  }),
  defineTopic: only<{ payload?: unknown }>("defineTopic", { payload: true }),
  trigger: only<TriggerOptions>("A trigger", triggerOptions),
  schedule: only<ScheduleOptions>("schedule", { timezone: true, ...triggerOptions }),
  onDeadLetter: only<DeadLetterFilter>("onDeadLetter", { queue: true, function_id: true }),
  call: only<{ timeoutMs?: Duration }>("call", { timeoutMs: true }),
  enqueue: only<EnqueueOptions>("enqueue", {
    queue: true,
    delay_ms: true,
    run_at: true,
    priority: true,
    dedup_key: true,
    debounce: true,
    keep_result: true,
    tags: true,
    ...jobSettings,
  }),
  job: only<{ queue?: string }>("job", { queue: true }),
  history: only<HistoryOptions>("history", { queue: true, tags: true }),
  result: only<{ timeoutMs?: Duration }>("result", { timeoutMs: true }),
  transaction: only<TransactionOptions>("transaction", { idempotency_key: true, maxAttempts: true }),
  write: only<WriteOptions>("A write", { ttl_ms: true, if_version: true }),
  entries: only<{ key_prefix?: string }>("entries", { key_prefix: true }),
  watch: only<WatchOptions<never>>("watch", { key: true, key_prefix: true, onSnapshot: true, onChange: true }),
};
