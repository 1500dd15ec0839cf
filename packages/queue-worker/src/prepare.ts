import { duration, EngineError, type JsonText, type NewJob, type TraceContext, z } from "@iii-ts/core";
import { checkName, encodeValue, LIMITS, LONGEST_DURATION_MS } from "@iii-ts/core/protocol";
import { newJobId, optional, parseRequest, requireFeature, requirePart } from "@iii-ts/core/worker";
import { checkTimeout, encodeHeaders, groupName, tagList } from "@iii-ts/jobs";
import { HIGHEST_PRIORITY, type QueueSettings } from "./config.ts";
import type { Entries } from "./entries.ts";
import type { QueueEntry } from "./entry.ts";
import { fieldOf, groupIn } from "./grouping/group-names.ts";

const span = duration(0, LONGEST_DURATION_MS);
/** In the year 2286. */
const LATEST_TIME_MS = 10 ** 13;
/** In 1973. Any time of our era that is counted in seconds lies below it. */
const EARLIEST_TIME_MS = 10 ** 11;
const EXPECTED_TIME =
  "Expected milliseconds since the Unix epoch, or an ISO 8601 time with an offset, such as 2030-01-31T09:00:00Z. The day must exist, and lie before the year 2286.";

const time = z
  .union(
    [
      z.number(),
      z.iso.datetime({ offset: true, error: EXPECTED_TIME }).transform(Date.parse),
      z.date().transform(Number),
    ],
    {
      error: ({ input }) => (input instanceof Date ? `This is an Invalid Date. ${EXPECTED_TIME}` : EXPECTED_TIME),
    },
  )
  .pipe(z.number({ error: EXPECTED_TIME }).min(0).max(LATEST_TIME_MS).transform(Math.ceil));

const jobRequest = z.object({
  queue: z.string(),
  function_id: z.string().min(1),
  data: z.unknown().optional(),
  messageReceiptId: optional(z.string().min(1)),
  traceparent: optional(z.string().max(8192)),
  tracestate: optional(z.string().max(8192)),
  baggage: optional(z.string().max(8192)),
  delay_ms: optional(span),
  run_at: time.nullish(),
  priority: optional(z.int().min(0).max(HIGHEST_PRIORITY)),
  dedup_key: optional(z.string().min(1)),
  debounce: optional(z.object({ key: z.string().min(1), wait_ms: span })),
  max_retries: optional(z.int().min(0)),
  backoff_ms: optional(span),
  timeout_ms: optional(duration(1, LONGEST_DURATION_MS)),
  tags: optional(tagList),
  keep_result: optional(
    z.union([z.boolean(), span], {
      error: `Expected true, false, from 0 to ${LONGEST_DURATION_MS} milliseconds, or a length of time such as 7d.`,
    }),
  ),
});
const messageRequest = z.object({ topic: z.string(), data: z.unknown() });

type JobRequest = z.output<typeof jobRequest>;

export interface Prepared {
  entry: QueueEntry;
  job: NewJob;
}

function groupOf({ queue, data }: JobRequest, { message_group_field: field }: QueueSettings): string | undefined {
  if (field === undefined) return undefined;
  const group = groupIn(data, field);
  if (group === undefined) {
    throw new EngineError(
      "GROUP_MISSING",
      `The FIFO queue ${JSON.stringify(queue)} groups jobs by the payload's field ${JSON.stringify(field)}, which is absent or null.`,
    );
  }
  return group;
}

function limitKeyOf({ queue, data }: JobRequest, { per_key }: QueueSettings): string | undefined {
  const key = per_key && groupIn(data, per_key.field);
  if (!per_key || key !== undefined) return key;
  throw new EngineError(
    "KEY_MISSING",
    `The queue ${JSON.stringify(queue)} limits jobs by the payload's field ${JSON.stringify(per_key.field)}, which is absent or null.`,
  );
}

function priorityOf({ priority, data }: JobRequest, settings: QueueSettings): number | undefined {
  const { priority_field: field, max_priority } = settings;
  const wanted = priority ?? (field === undefined ? undefined : fieldOf(data, field)) ?? 0;
  if (typeof wanted !== "number" || !Number.isInteger(wanted) || wanted < 0) {
    throw new EngineError(
      "deserialization_error",
      `data.${field}: this queue's priority_field must hold a whole number of at least 0.`,
    );
  }
  return Math.min(wanted, max_priority) || undefined;
}

function refusal(message: string): EngineError {
  return new EngineError("deserialization_error", message);
}

/** Why a debounced job cannot have each of these. */
const NOT_WITH_DEBOUNCE = {
  delay_ms: "wait_ms is its delay",
  run_at: "wait_ms is its delay",
  dedup_key: "a later job replaces it",
  keep_result: "it may be replaced, and then has no result. Let the handler write its result to state",
};

/** Jobs of different functions never replace each other. */
function debounceKeyOf(request: JobRequest): string | undefined {
  if (!request.debounce) return undefined;
  for (const [option, reason] of Object.entries(NOT_WITH_DEBOUNCE))
    if (request[option as keyof JobRequest])
      throw refusal(`A job with debounce takes no ${option}, because ${reason}.`);
  checkName("debounce.key", request.debounce.key, LIMITS.keyBytes);
  return groupName(JSON.stringify(["debounce", request.function_id, request.debounce.key]));
}

function runAtOf({ delay_ms, run_at, debounce }: JobRequest, now: number): number | undefined {
  if (debounce) return debounce.wait_ms > 0 ? now + debounce.wait_ms : undefined;
  if (run_at === null && delay_ms === undefined)
    throw refusal("run_at: This is null, which is what JSON makes of an Invalid Date. Give a time, or leave it out.");
  if (typeof run_at === "number" && delay_ms !== undefined) throw refusal("Give delay_ms or run_at, not both.");
  // A test's clock may itself stand near zero.
  if (run_at && run_at < EARLIEST_TIME_MS && now >= EARLIEST_TIME_MS) {
    throw refusal(
      `run_at: ${run_at} is ${new Date(run_at).toISOString()}, since it counts milliseconds. Multiply seconds by 1000, or give a span as delay_ms.`,
    );
  }
  const runAt = run_at ?? now + (delay_ms ?? 0);
  return runAt > now ? runAt : undefined;
}

function bodyOf(data: unknown, { config, backend }: QueueEntry): JsonText {
  const { bodyBytes = Infinity } = backend.adapter.limits ?? {};
  if (bodyBytes >= config.max_value_bytes) return encodeValue(data, config.max_value_bytes);
  return encodeValue(data, bodyBytes, `the "${backend.name}" adapter's limit`);
}

/** Turns a request into a job, or throws what the queue would refuse it with. Stores nothing. */
export function prepareJob(entries: Entries, payload: unknown, trace: TraceContext, askedAt?: number): Prepared {
  const request = parseRequest(jobRequest, payload);
  const { queue, function_id: functionId, messageReceiptId, dedup_key: dedupKey, keep_result } = request;
  const entry = entries.forQueue(queue);
  if (!entry.accepts(queue)) {
    throw new EngineError(
      "QUEUE_NOT_FOUND",
      `The queue ${JSON.stringify(queue)} is not in queue_configs. Declare it there, or use one of: ${entry.declaredQueues.join(", ")}.`,
    );
  }
  checkName("function id", functionId);
  if (messageReceiptId) checkName("messageReceiptId", messageReceiptId);
  if (dedupKey) checkName("dedup_key", dedupKey, LIMITS.keyBytes);
  const settings = entry.settings.of(queue);
  const enqueuedAt = askedAt ?? entry.clock.now();
  const keep_ms = (keep_result === true ? settings.result_ttl_ms : keep_result) || undefined;
  const { max_retries, backoff_ms, timeout_ms } = request;
  const debounceKey = debounceKeyOf(request);
  const job: NewJob = {
    to: { queue },
    id: messageReceiptId ?? newJobId(),
    body: bodyOf(request.data, entry),
    headers: encodeHeaders({
      traceparent: request.traceparent ?? trace.traceparent,
      tracestate: (request.traceparent ? request : trace).tracestate,
      baggage: request.baggage ?? trace.baggage,
      keep_ms,
      tags: request.tags?.length ? request.tags : undefined,
      settings:
        (max_retries ?? backoff_ms ?? timeout_ms) === undefined ? undefined : { max_retries, backoff_ms, timeout_ms },
    }),
    enqueuedAt,
    functionId,
    // The group keeps the runs of one debounce key from overlapping.
    group: groupOf(request, settings) ?? debounceKey,
    limitKey: limitKeyOf(request, settings),
    runAt: runAtOf(request, enqueuedAt),
    priority: priorityOf(request, settings),
    dedupKey,
    debounceKey,
  };
  if (debounceKey) requireFeature(entry.backend, "debounce");
  if (timeout_ms) checkTimeout(entry.backend, timeout_ms);
  if (job.runAt) requireFeature(entry.backend, "runAt");
  if (job.priority) requireFeature(entry.backend, "priority");
  if (dedupKey) requireFeature(entry.backend, "dedupKey");
  if (keep_ms) requirePart(entry.backend, "control");
  return { entry, job };
}

export function prepareMessage(entries: Entries, payload: unknown, trace: TraceContext): Prepared {
  const { topic, data } = parseRequest(messageRequest, payload);
  const entry = entries.forTopic(topic);
  const body = bodyOf(data, entry);
  const enqueuedAt = entry.clock.now();
  return { entry, job: { to: { topic }, id: newJobId(), body, headers: encodeHeaders(trace), enqueuedAt } };
}
