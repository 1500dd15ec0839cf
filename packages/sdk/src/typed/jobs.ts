import type { Duration, JobView } from "@iii-ts/protocol";
import type { EnqueueResult } from "../calls/request.ts";
import { InvocationError } from "../errors.ts";
import { fromEngine } from "../failures.ts";
import { durationOption } from "../options.ts";
import { awaitOnEngine, type Base } from "./base.ts";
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
      const { status, result, error } = await awaitOnEngine<JobView>(base, "iii::queue::await_job", address, timeoutMs);
      if (status === "done") {
        if (result === undefined && error) throw fromEngine(error, definition.id);
        return readResult(definition, result);
      }
      const { code: reason, message = "The job is a dead letter.", stacktrace, chain } = error ?? {};
      throw new InvocationError({ code: "JOB_FAILED", reason, message, stacktrace, chain, function_id: definition.id });
    },
  };
}
