import { codeOf, type Duration, type JobView } from "@iii-ts/protocol";
import type { EnqueueResult } from "../calls/request.ts";
import { InvocationError } from "../errors.ts";
import { fromEngine } from "../failures.ts";
import { durationOption } from "../options.ts";
import { type Base, pause } from "./base.ts";
import { type Callable, readResult } from "./functions.ts";
import { checkOptions } from "./option-checks.ts";

export interface Job<Payload = unknown> {
  readonly id: string;
  readonly queue: string;
  /** Whether the enqueue stored nothing, and this is the job that holds its `dedup_key`. */
  readonly duplicate: boolean;
  /** `undefined` once it is gone: cancelled, purged, or finished with no result kept. */
  get(): Promise<JobView<Payload> | undefined>;
  /** Tells whether it was still waiting, delayed or running. */
  cancel(): Promise<boolean>;
}

/** A job that was enqueued with `keep_result`. */
export interface KeptJob<Payload = unknown, Result = unknown> extends Job<Payload> {
  /**
   * Waits through retries and reconnects. Rejects with `JOB_FAILED`, `JOB_CANCELLED`, `JOB_NOT_FOUND` or `AWAIT_TIMEOUT`,
   * or with the reason why the result could not be kept.
   */
  result(options?: { timeoutMs?: Duration }): Promise<Result>;
}

export interface HistoryOptions {
  queue?: string;
  /** Only the jobs that have all of these. */
  tags?: readonly string[];
}

/** One wait on the engine. Shorter than the call's own timeout, so that silence means an outage. */
const WAIT_MS = 25_000;
const REPLY_MARGIN_MS = 5000;

/** Whether the same call may succeed once the client has reconnected. */
function isOutage(error: unknown): boolean {
  return ["CONNECTION_LOST", "SHUTTING_DOWN", "TIMEOUT"].includes(codeOf(error) ?? "");
}

async function awaitEnd({ client }: Base, address: object, timeoutMs: number): Promise<JobView> {
  const deadline = performance.now() + timeoutMs;
  for (let outages = 0, waitedMs = 0; ; ) {
    // The engine's own waits count too, since a test engine's clock runs ahead of this one.
    const left = Math.max(Math.ceil(Math.min(deadline - performance.now(), timeoutMs - waitedMs)), 0);
    const timeout_ms = Math.min(left, WAIT_MS);
    try {
      const request = { function_id: "iii::queue::await_job", payload: { ...address, timeout_ms } };
      return await client.trigger({ ...request, timeoutMs: timeout_ms + REPLY_MARGIN_MS });
    } catch (error) {
      const isStillRunning = codeOf(error) === "AWAIT_TIMEOUT" && left > WAIT_MS;
      if (isStillRunning) waitedMs += timeout_ms;
      else if (isOutage(error) && performance.now() < deadline) await pause(++outages + 4, 1000);
      else throw error;
    }
  }
}

export async function* finishedJobs<Payload, Result>(
  base: Base,
  request: HistoryOptions & { function_id: string },
): AsyncGenerator<JobView<Payload, Result>> {
  let cursor: string | undefined;
  do {
    const page = await base.call("iii::queue::list_history", { ...request, cursor });
    yield* page.jobs;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export function jobHandle<Payload, Result>(
  base: Base,
  definition: Callable<Payload, Result>,
  queue: string,
  { messageReceiptId: id, duplicate }: EnqueueResult,
): KeptJob<Payload, Result> {
  const address = { queue, message_id: id };
  return {
    id,
    queue,
    duplicate: duplicate ?? false,
    get: () => base.call("iii::queue::get_job", address),
    cancel: async () => (await base.call("iii::queue::cancel_job", address)).cancelled,
    async result(options) {
      checkOptions.result(options);
      const timeoutMs = durationOption("timeoutMs", options?.timeoutMs, Infinity);
      const { status, result, error } = await awaitEnd(base, address, timeoutMs);
      if (status === "done") {
        if (result === undefined && error) throw fromEngine(error, definition.id);
        return readResult(definition, result);
      }
      const { code: reason, message = "The job is a dead letter.", stacktrace, chain } = error ?? {};
      throw new InvocationError({ code: "JOB_FAILED", reason, message, stacktrace, chain, function_id: definition.id });
    },
  };
}
