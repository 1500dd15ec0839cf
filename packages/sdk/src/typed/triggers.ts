import type { Duration, JobSettings, JobView } from "@iii-ts/protocol";
import { together } from "../registrations/announcements.ts";
import type { Trigger } from "../registrations/types.ts";
import type { Unchecked } from "../unchecked.ts";
import { type Base, orNoRetry } from "./base.ts";
import { type Callable, type Handler, runContext } from "./functions.ts";
import { checkOptions } from "./option-checks.ts";
import { definitionOf, readMessage, type Topic } from "./topics.ts";
import type { Eventually } from "./validation.ts";

/** What the config of every durable trigger may have. */
export interface TriggerOptions {
  condition_function_id?: string;
  /** A setting that has two spellings takes either. */
  queue_config?: JobSettings & {
    type?: "standard" | "fifo";
    concurrency?: number;
    max_backoff_ms?: Duration;
    on_dead?: "continue" | "block";
    maxRetries?: number;
    backoffDelayMs?: Duration;
    maxBackoffMs?: Duration;
    timeoutMs?: Duration;
    onDead?: "continue" | "block";
  };
}

export interface ScheduleOptions extends TriggerOptions {
  /** An IANA name. Default: UTC. */
  timezone?: string;
}

/** What a schedule delivers. The times are in ISO 8601. */
export interface Tick {
  trigger: "cron";
  /** The trigger's id. That of the run is in the handler's context. */
  job_id: string;
  scheduled_time: string;
  /** When the tick became a job. */
  actual_time: string;
}

/** What a `dead-letter` trigger delivers. `data` is as it was stored, and may be what failed the function's schema. */
export type DeadLetter<Payload = Unchecked> = JobView<Payload, never> &
  Required<Pick<JobView, "error" | "failed_at">> & { status: "dead" };

export interface DeadLetterFilter {
  queue?: string;
  function_id?: string;
}

/** Each registers a function and its durable trigger. `functionId` names the binding, so keep it stable. */
export interface TypedTriggers {
  /** Handles each of the topic's messages once across replicas. */
  subscribe<Received = Unchecked>(
    topic: Topic<unknown, Received>,
    functionId: string,
    handler: Handler<NoInfer<Received>, unknown>,
    options?: TriggerOptions,
  ): Trigger;
  /** Handles each tick of a cron expression once across replicas. */
  schedule(expression: string, functionId: string, handler: Handler<Tick, unknown>, options?: ScheduleOptions): Trigger;
  /** Handles the final failure of each job of a function, or of each that passes a filter. */
  onDeadLetter<Payload = Unchecked>(
    of: Callable<Payload, unknown> | DeadLetterFilter,
    functionId: string,
    handler: Handler<DeadLetter<NoInfer<Payload>>, unknown>,
    options?: TriggerOptions,
  ): Trigger;
}

/** An event that `read` finds invalid becomes a dead letter at once. */
export function handleTrigger<Event>(
  base: Base,
  trigger: { type: string; function_id: string; config: object },
  handler: Handler<Event, unknown>,
  read: (event: Unchecked) => Eventually<Event> = (event) => event,
): Trigger {
  const added = base.client.registerFunction(trigger.function_id, async (event, metadata, context) =>
    handler(await orNoRetry(() => read(event)), runContext(base, metadata, context)),
  );
  return together(base.client.registerTrigger(trigger), added);
}

export function typedTriggers(base: Base): TypedTriggers {
  return {
    subscribe(given, function_id, handler, options) {
      checkOptions.trigger(options);
      const topic = definitionOf(given);
      const trigger = { type: "durable:subscriber", function_id, config: { ...options, topic: topic.name } };
      return handleTrigger(base, trigger, handler, (data) => readMessage(topic, data));
    },
    schedule(expression, function_id, handler, options) {
      checkOptions.schedule(options);
      return handleTrigger(base, { type: "cron", function_id, config: { ...options, expression } }, handler);
    },
    onDeadLetter(of, function_id, handler, options) {
      const filter = "id" in Object(of) ? { function_id: (of as { id: string }).id } : (of as DeadLetterFilter);
      checkOptions.onDeadLetter(filter);
      checkOptions.trigger(options);
      return handleTrigger(base, { type: "dead-letter", function_id, config: { ...options, ...filter } }, handler);
    },
  };
}
