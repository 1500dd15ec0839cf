/** The function behind a call's `enqueue` action. */
export const ENQUEUE_FUNCTION = "engine::queue::enqueue";

/**
 * The trigger types and function ids that clients take for granted, with the worker that serves each. They are listed
 * so that an engine can say which entry it lacks, without loading the package. Other workers need no line here.
 */
export const STANDARD_WORKERS = [
  { name: "iii-state", triggerType: "state", prefixes: ["state::"] },
  {
    name: "iii-queue",
    triggerType: "durable:subscriber",
    prefixes: ["engine::queue::", "iii::queue::", "iii::durable::"],
  },
  { name: "iii-queue", triggerType: "dead-letter", prefixes: [] },
  { name: "iii-cron", triggerType: "cron", prefixes: [] },
  { name: "iii-workflow", triggerType: "workflow", prefixes: ["workflow::"] },
  { name: "iii-http", triggerType: "http", prefixes: ["engine::http::"] },
  { name: "iii-pubsub", triggerType: "subscribe", prefixes: [] },
  { name: "iii-stream", triggerType: "stream", prefixes: ["stream::"] },
];

export function notConfigured(workerName: string): string {
  return `This engine does not run ${workerName}. Add "- name: ${workerName}" under "workers" in its config.`;
}

/** Why nothing can be enqueued on an engine that lacks `ENQUEUE_FUNCTION`. */
export const CANNOT_ENQUEUE: string = notConfigured("iii-queue");
