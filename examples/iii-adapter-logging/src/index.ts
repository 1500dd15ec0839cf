import { adapterSelection, type Logger, type QueueAdapter, registerAdapter, settings, wrapAdapter } from "@iii-ts/core";

/** Logs each job on its way in and out. Whatever else `inner` can do, the wrapper can too. */
export function withLogging(inner: QueueAdapter, log: Logger): QueueAdapter {
  return wrapAdapter(inner, {
    async enqueue(jobs) {
      const ids = await inner.enqueue(jobs);
      // Payloads may hold secrets, so they stay out of the log.
      for (const { id, to } of jobs) log.info({ job_id: id, ...to }, "Enqueued");
      return ids;
    },
    subscribe(inbox, deliver, options) {
      const deliverAndLog: typeof deliver = async (job, lease) => {
        const outcome = await deliver(job, lease);
        log.info({ job_id: job.id, ...inbox, outcome: outcome.type }, "Delivered");
        return outcome;
      };
      return inner.subscribe(inbox, deliverAndLog, options);
    },
  });
}

registerAdapter({
  kind: "queue",
  name: "my::LoggingQueueAdapter",
  aliases: ["logging"],
  schema: settings({ inner_adapter: adapterSelection }),
  create: async (engine, { inner_adapter }) =>
    withLogging(await engine.openAdapter("queue", inner_adapter), engine.log),
});
