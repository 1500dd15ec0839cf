import { type CallContext, duration, type Engine, EngineError, type StoredJob } from "@iii-ts/core";
import { type JobView, settlesWithin, turnedAway } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { headersOf } from "../envelope.ts";
import { waitForJob } from "../wait-for-job.ts";
import { addressIn } from "./job-address.ts";
import { viewOf } from "./job-view.ts";
import { identified } from "./operation.ts";

/** Under the 30 s after which clients give up on a call, so that they get an answer. */
const DEFAULT_AWAIT_MS = 25_000;
const LONGEST_AWAIT_MS = 24 * 60 * 60_000;

const awaiting = identified.extend({ timeout_ms: optional(duration(0, LONGEST_AWAIT_MS)) });

function hasEnded({ status }: StoredJob): boolean {
  return status === "done" || status === "dead";
}

export async function awaitJob(engine: Engine, payload: unknown, context: CallContext): Promise<JobView> {
  const { timeout_ms = DEFAULT_AWAIT_MS, ...request } = parseRequest(awaiting, payload);
  const [address, job] = await context.inOrder("queue-read", async () => {
    const found = await addressIn(engine, request);
    return [found, await found?.control.get(found.inbox, found.id)] as const;
  });
  if (!address || !job) {
    throw new EngineError(
      "JOB_NOT_FOUND",
      "There is no such job. It may have been cancelled, or finished without keep_result or a history, or its result has expired.",
    );
  }
  if (hasEnded(job)) return viewOf(address.inbox, job);
  if (!headersOf(job).keep_ms)
    throw new EngineError("RESULT_NOT_KEPT", "Only a job enqueued with keep_result can be awaited.");
  const wait = waitForJob(address.control, address.inbox, address.id, hasEnded, context.caller);
  const stopListening = engine.lifecycle.drained.add(() =>
    wait.fail(turnedAway("SHUTTING_DOWN", "The engine is shutting down. Await the job again after reconnecting.")),
  );
  const isOnTime = await settlesWithin(wait.result, timeout_ms, engine.clock);
  stopListening();
  if (!isOnTime)
    wait.fail(
      new EngineError(
        "AWAIT_TIMEOUT",
        `The job did not end within timeout_ms (${timeout_ms}). It goes on, and can be awaited again.`,
      ),
    );
  const ended = await wait.result;
  if (!ended)
    throw new EngineError(
      "JOB_CANCELLED",
      "The job was cancelled or purged, or its keep_result was too short to read it.",
    );
  return viewOf(address.inbox, ended);
}
