import { type AdapterSelection, adapterSelection, duration, integer, settings, z } from "@iii-ts/core";
import { checkName, LONGEST_DURATION_MS, messageOf } from "@iii-ts/core/protocol";
import { maxValueBytes, namePattern, namePatterns, parseConfig } from "@iii-ts/core/worker";
import { type JobPolicy, offlineRetention, policySettings } from "@iii-ts/jobs";
import { allowOtherData } from "@iii-ts/maintenance";

export const HIGHEST_PRIORITY = 255;

export interface QueueSettings extends JobPolicy {
  message_group_field?: string;
  priority_field?: string;
  max_priority: number;
  result_ttl_ms: number;
}

export interface QueueWorkerConfig {
  adapter?: AdapterSelection;
  queues?: string[];
  topics?: string[];
  queue_configs: Record<string, QueueSettings>;
  subscriber_defaults?: JobPolicy;
  allow_other_data: boolean;
  max_value_bytes: number;
  offline_retention: number;
}

const fieldName = z.string({ error: "Expected the name of a top-level field of the payload." }).min(1);

const rateLimit = settings({
  max: integer(1).describe("The most deliveries."),
  per_ms: duration().describe("The span that they are counted in."),
}).transform(({ max, per_ms }) => ({ max, perMs: per_ms }));

const queueSettings: z.ZodType<QueueSettings> = settings({
  ...policySettings,
  message_group_field: fieldName
    .optional()
    .describe("The payload field that names a job's group. A fifo queue needs it."),
  priority_field: fieldName.optional().describe("The payload field that holds a job's priority."),
  max_priority: integer(1, HIGHEST_PRIORITY).default(HIGHEST_PRIORITY).describe("The highest priority."),
  rate_limit: rateLimit.optional().describe("At most max deliveries in any per_ms, across engines."),
  // The outer step keeps an absent block absent.
  per_key: z
    .preprocess(
      (input) => input,
      settings({
        field: fieldName.describe("The payload field that names a job's key, such as its tenant."),
        concurrency: integer(1, 100_000).optional().describe("Jobs of one key that run at once, across engines."),
        rate_limit: rateLimit.optional().describe("At most max deliveries of one key in any per_ms, across engines."),
      }),
    )
    .optional()
    .describe("Keys take fair turns, each within these limits."),
  // The least makes an error of a number that was meant as days.
  history: duration(1000, LONGEST_DURATION_MS)
    .optional()
    .describe("How long a finished job is kept, with its attempts."),
  result_ttl_ms: duration()
    .default(60 * 60_000)
    .describe("How long a finished job's result is kept."),
}).superRefine(({ type, message_group_field, on_dead }, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
  if (type === "fifo") {
    if (!message_group_field)
      refuse("type", "A fifo queue needs message_group_field: the payload's field that names a job's group.");
  } else if (message_group_field)
    refuse("message_group_field", "Only a fifo queue has groups. Add type: fifo, or remove this.");
  else if (on_dead === "block")
    refuse("on_dead", "Only a fifo queue has groups to block. Add type: fifo, or remove this.");
});

export const DEFAULT_QUEUE_SETTINGS: QueueSettings = parseConfig(queueSettings, {});

const queueConfigs = z
  .record(z.string(), queueSettings, { error: "Expected queue names, each with its block of settings." })
  .superRefine((queues, context) => {
    for (const name of Object.keys(queues)) {
      for (const { message } of namePattern.safeParse(name).error?.issues ?? []) {
        context.addIssue({ code: "custom", path: [name], message });
      }
      try {
        checkName("queue name", name);
      } catch (error) {
        context.addIssue({ code: "custom", path: [name], message: messageOf(error) });
      }
    }
  });

export const queueWorkerConfig: z.ZodType<QueueWorkerConfig> = settings({
  adapter: adapterSelection.optional(),
  queues: namePatterns
    .optional()
    .describe("With several entries, the queues of this one: names, or prefixes that end in *."),
  topics: namePatterns
    .optional()
    .describe("With several entries, the topics of this one: names, or prefixes that end in *."),
  queue_configs: queueConfigs
    .default({})
    .describe(
      "Settings by queue name, or by a prefix that ends in *. Once some are declared, any other name but default is refused.",
    ),
  // The outer step keeps an absent block absent, which `settings` alone would fill with its defaults.
  subscriber_defaults: z
    .preprocess((input) => input, settings(policySettings))
    .optional()
    .describe("Settings for topic subscribers that bring none."),
  allow_other_data: allowOtherData,
  max_value_bytes: maxValueBytes,
  offline_retention: offlineRetention,
});
