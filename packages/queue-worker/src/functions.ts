import { type Engine, type Trigger, z } from "@iii-ts/core";
import { backendFailureAs, ENQUEUE_FUNCTION, LIMITS } from "@iii-ts/core/protocol";
import { inItem, optional, parseRequest, receiptOf } from "@iii-ts/core/worker";
import { checkPolicy, JOB_PRODUCER, parseDurableTrigger, publicReceipt, subscriptionFor } from "@iii-ts/jobs";
import type { Entries } from "./entries.ts";
import type { QueueEntry } from "./entry.ts";
import { prepareJob, prepareMessage } from "./prepare.ts";

export const WORKER_NAME = "iii-queue";

const batchRequest = z.object({ jobs: z.array(z.unknown()).max(LIMITS.transactionItems) });

export function registerProducers(engine: Engine, entries: Entries): void {
  const asEnqueueError = backendFailureAs("enqueue_error");

  engine.services.provide(JOB_PRODUCER, {
    prepareJob: (request, trace) => prepareJob(entries, request, trace).job,
    prepareMessage: (request, trace) => prepareMessage(entries, request, trace).job,
    submit: (jobs) => entries.submit(jobs.map((job) => entries.refitted(job))),
  });

  engine.registerFunction(
    ENQUEUE_FUNCTION,
    (payload, context) => {
      const { entry, job } = prepareJob(entries, payload, context.trace);
      return context
        .inOrder("job-send", () => entry.submit([job]), [job])
        .then((given) => publicReceipt(receiptOf(job, given, 0)), asEnqueueError);
    },
    { description: "Stores a job in a named queue", worker: WORKER_NAME, rawField: "data" },
  );

  engine.registerFunction(
    "engine::queue::enqueue_batch",
    async (payload, context) => {
      const jobs = parseRequest(batchRequest, payload).jobs.map((request, index) =>
        inItem(`jobs.${index}`, () => prepareJob(entries, request, context.trace).job),
      );
      const given = await context.inOrder("job-send", () => entries.submit(jobs), jobs).catch(asEnqueueError);
      return { receipts: jobs.map((job, index) => publicReceipt(receiptOf(job, given, index))) };
    },
    { description: "Stores many jobs, or none if any is refused", worker: WORKER_NAME },
  );

  engine.registerFunction(
    "iii::durable::publish",
    async (payload, context) => {
      const { entry, job } = prepareMessage(entries, payload, context.trace);
      await context.inOrder("job-send", () => entry.submit([job]), [job]).catch(backendFailureAs("publish_failed"));
    },
    { description: "Stores a copy of a message for each subscriber of a topic", worker: WORKER_NAME, rawField: "data" },
  );
}

/** A trigger type whose triggers are subscribers. */
interface SubscribingType<Shape extends z.ZodRawShape> {
  id: string;
  description: string;
  /** Those of its config, beside the ones that all durable triggers have. */
  keys: z.ZodObject<Shape>;
  topicOf(config: z.output<z.ZodObject<Shape>>): string;
  onHeld?(): void;
}

export function registerSubscriberTrigger(engine: Engine, entries: Entries): void {
  registerSubscribingTrigger(engine, entries, {
    id: "durable:subscriber",
    description: "Runs a function for each message published to a topic",
    keys: z.object({ topic: optional(z.string()) }),
    topicOf: ({ topic = "" }) => topic,
  });
}

export function registerSubscribingTrigger<Shape extends z.ZodRawShape>(
  engine: Engine,
  entries: Entries,
  { id, description, keys, topicOf, onHeld }: SubscribingType<Shape>,
): void {
  const homes = new WeakMap<Trigger, QueueEntry>();
  const register = (trigger: Trigger): Promise<void> => {
    const { own, conditionId, policy } = parseDurableTrigger(
      engine,
      trigger,
      keys,
      (config) => entries.forTopic(topicOf(config)).settings.subscriberDefaults,
    );
    const topic = topicOf(own);
    const entry = entries.forTopic(topic);
    checkPolicy(entry.backend, policy);
    homes.set(trigger, entry);
    onHeld?.();
    entry.upkeep.onNewDefaults.set(trigger, async () => register(trigger));
    const { function_id: functionId, metadata } = trigger;
    const inbox = subscriptionFor(topic, functionId, [conditionId]);
    return entry.holder.hold(trigger, { inbox, policy, target: { functionId, conditionId, metadata } });
  };
  engine.registerTriggerType(
    {
      id,
      description,
      register,
      unregister(trigger, end) {
        homes.get(trigger)?.upkeep.onNewDefaults.delete(trigger);
        homes.get(trigger)?.holder.release(trigger, end);
      },
    },
    WORKER_NAME,
  );
}
