import { type Engine, type Trigger, z } from "@iii-ts/core";
import { backendFailureAs, ENQUEUE_FUNCTION, LIMITS } from "@iii-ts/core/protocol";
import { inItem, optional, parseRequest, receiptOf } from "@iii-ts/core/worker";
import { checkPolicy, JOB_PRODUCER, parseDurableTrigger, publicReceipt, subscriptionFor } from "@iii-ts/jobs";
import type { Partition } from "./partition.ts";
import { Preparer } from "./prepare.ts";
import type { Router } from "./router.ts";

export const WORKER_NAME = "iii-queue";

const batchRequest = z.object({ jobs: z.array(z.unknown()).max(LIMITS.transactionItems) });
const subscriberKeys = z.object({ topic: optional(z.string()) });

export function registerProducers(engine: Engine, router: Router): void {
  const prepare = new Preparer(router, engine.clock);
  const described = (description: string): { description: string; worker: string } => ({
    description,
    worker: WORKER_NAME,
  });
  const asEnqueueError = backendFailureAs("enqueue_error");

  engine.services.provide(JOB_PRODUCER, {
    prepareJob: (request, trace) => prepare.job(request, trace).job,
    prepareMessage: (request, trace) => prepare.message(request, trace).job,
    submit: (jobs) => router.submit(jobs.map((job) => router.refitted(job, engine.clock.now()))),
  });

  engine.registerFunction(
    ENQUEUE_FUNCTION,
    (payload, context) => {
      const { partition, job } = prepare.job(payload, context.trace);
      return context
        .inOrder("job-send", () => partition.submit([job]), [job])
        .then((given) => publicReceipt(receiptOf(job, given, 0)), asEnqueueError);
    },
    described("Stores a job in a named queue"),
  );

  engine.registerFunction(
    "engine::queue::enqueue_batch",
    async (payload, context) => {
      const jobs = parseRequest(batchRequest, payload).jobs.map((request, index) =>
        inItem(`jobs.${index}`, () => prepare.job(request, context.trace).job),
      );
      const given = await context.inOrder("job-send", () => router.submit(jobs), jobs).catch(asEnqueueError);
      return { receipts: jobs.map((job, index) => publicReceipt(receiptOf(job, given, index))) };
    },
    described("Stores many jobs, or none if any is refused"),
  );

  engine.registerFunction(
    "iii::durable::publish",
    async (payload, context) => {
      const { partition, job } = prepare.message(payload, context.trace);
      await context.inOrder("job-send", () => partition.submit([job]), [job]).catch(backendFailureAs("publish_failed"));
    },
    described("Stores a copy of a message for each subscriber of a topic"),
  );
}

export function registerSubscriberTrigger(engine: Engine, router: Router): void {
  const homes = new WeakMap<Trigger, Partition>();
  const register = (trigger: Trigger): Promise<void> => {
    const { own, conditionId, policy } = parseDurableTrigger(
      engine,
      trigger,
      subscriberKeys,
      ({ topic = "" }) => router.forTopic(topic).settings.subscriberDefaults,
    );
    const { topic = "" } = own;
    const partition = router.forTopic(topic);
    checkPolicy(partition.backend, policy);
    homes.set(trigger, partition);
    partition.upkeep.onNewDefaults.set(trigger, async () => register(trigger));
    const { function_id: functionId, metadata } = trigger;
    const inbox = subscriptionFor(topic, functionId, [conditionId]);
    return partition.holder.hold(trigger, { inbox, policy, target: { functionId, conditionId, metadata } });
  };
  engine.registerTriggerType(
    {
      id: "durable:subscriber",
      description: "Runs a function for each message published to a topic",
      register,
      unregister(trigger, end) {
        homes.get(trigger)?.upkeep.onNewDefaults.delete(trigger);
        homes.get(trigger)?.holder.release(trigger, end);
      },
    },
    WORKER_NAME,
  );
}
