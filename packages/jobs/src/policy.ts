import { duration, integer, type RateLimit, unsupported, z } from "@iii-ts/core";
import { LONGEST_DURATION_MS } from "@iii-ts/core/protocol";
import { type QueueBackend, requireFeature } from "@iii-ts/core/worker";

/** How the jobs of a queue, a subscription or a state trigger run. The names are those of the config. */
export interface JobPolicy {
  type: "standard" | "fifo";
  /** Per engine. */
  concurrency: number;
  /** Counts every attempt, the first too. Zero acts as one. */
  max_retries: number;
  backoff_ms: number;
  max_backoff_ms: number;
  timeout_ms: number;
  on_dead: "continue" | "block";
  rate_limit?: RateLimit;
  per_key?: { field: string; concurrency?: number; rate_limit?: RateLimit };
  /** How many milliseconds a finished job is kept, with its attempts. */
  history?: number;
}

export const DEFAULT_POLICY: JobPolicy = {
  type: "standard",
  concurrency: 10,
  max_retries: 3,
  backoff_ms: 1000,
  max_backoff_ms: 60 * 60_000,
  timeout_ms: 15 * 60_000,
  on_dead: "continue",
};

/** Without the settings that only a named queue has. */
export type CommonPolicy = Omit<JobPolicy, "rate_limit" | "per_key" | "history">;

/** For spreading into `settings`. */
export const policySettings: { [Name in keyof CommonPolicy]: z.ZodType<CommonPolicy[Name]> } = {
  type: z
    .enum(["standard", "fifo"], { error: "Expected standard or fifo." })
    .default(DEFAULT_POLICY.type)
    .describe("fifo keeps the order within each group."),
  concurrency: integer(1, 100_000).default(DEFAULT_POLICY.concurrency).describe("Jobs that run at once, per engine."),
  max_retries: integer(0).default(DEFAULT_POLICY.max_retries).describe("All attempts, including the first."),
  backoff_ms: duration(0)
    .default(DEFAULT_POLICY.backoff_ms)
    .describe("The first wait after a failure. It doubles each time."),
  max_backoff_ms: duration(0, LONGEST_DURATION_MS)
    .default(DEFAULT_POLICY.max_backoff_ms)
    .describe("The longest wait between attempts."),
  timeout_ms: duration().default(DEFAULT_POLICY.timeout_ms).describe("The longest attempt."),
  on_dead: z
    .enum(["continue", "block"], { error: "Expected continue or block." })
    .default(DEFAULT_POLICY.on_dead)
    .describe("block holds a FIFO group until its dead job is redriven or discarded."),
};

/** What a job may bring for itself. */
export type OwnSettings = Partial<Pick<JobPolicy, "max_retries" | "backoff_ms" | "timeout_ms">>;

/** The queue's `max_backoff_ms` never cuts the first wait that a job asked for. */
export function withOwnSettings(policy: JobPolicy, own: OwnSettings): JobPolicy {
  const { max_retries = policy.max_retries, backoff_ms = policy.backoff_ms, timeout_ms = policy.timeout_ms } = own;
  const max_backoff_ms = Math.max(policy.max_backoff_ms, own.backoff_ms ?? 0);
  return { ...policy, max_retries, backoff_ms, max_backoff_ms, timeout_ms };
}

export function backoffMs({ backoff_ms, max_backoff_ms }: JobPolicy, failedAttempts: number): number {
  return Math.min(backoff_ms * 2 ** Math.min(failedAttempts - 1, 64), max_backoff_ms);
}

/** Throws `UNSUPPORTED` for a setting that the backend cannot honour. */
export function checkPolicy(backend: QueueBackend, policy: JobPolicy): void {
  if (policy.type === "fifo") requireFeature(backend, "group");
  if (policy.on_dead === "block") requireFeature(backend, "blockGroup");
  if (policy.rate_limit) requireFeature(backend, "rateLimit");
  if (policy.per_key) requireFeature(backend, "perKey");
  if (policy.history) requireFeature(backend, "history");
  checkTimeout(backend, policy.timeout_ms);
}

export function checkTimeout(backend: QueueBackend, timeoutMs: number): void {
  const longest = backend.adapter.limits?.attemptMs;
  if (longest !== undefined && timeoutMs > longest) throw unsupported(backend.name, `a timeout_ms over ${longest}`);
}
