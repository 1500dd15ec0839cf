import { randomUUID } from "node:crypto";
import {
  ChurnMap,
  type DecodedFrame,
  encodeFailure,
  encodeResult,
  type InvokeFunction,
  type JobMetadata,
  toErrorBody,
} from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import { countTurn } from "../connection/lifeline.ts";
import { unsendable } from "../failures.ts";
import { checkSendable } from "../sendable.ts";
import { withTrace } from "../trace.ts";
import { isCalledFrom } from "./call-stack.ts";
import { type CallMetadata, type FunctionHandler, Run } from "./context.ts";
import { KeptJobs } from "./kept-jobs.ts";

function encodeOutcome(id: string, functionId: string, result: unknown): string {
  try {
    checkSendable(result);
    return encodeResult(id, functionId, result);
  } catch (error) {
    const { code, message } = unsendable(error);
    const failure = { code, message: `The handler ran, but its result cannot be sent. ${message}` };
    return encodeFailure(id, functionId, failure, true);
  }
}

/** Runs this program's functions for the engine. */
export class Handlers {
  readonly byId = new Map<string, FunctionHandler>();
  readonly jobs: KeptJobs;
  readonly #onFinished: () => void;
  /** By invocation id, which the engine never reuses. */
  readonly #runs = new ChurnMap<unknown, Run>();

  constructor(onFinished: () => void) {
    this.#onFinished = onFinished;
    this.jobs = new KeptJobs(this.#runs, onFinished);
    // Tells this client's handlers from another's on a stack.
    Object.defineProperty(this.#run, "name", { value: `runHandler_${randomUUID().slice(0, 8)}` });
  }

  get running(): number {
    return this.#runs.size;
  }

  /** Whether a handler that is still running may be the source of an uncaught exception. */
  get mayHaveCrashed(): boolean {
    return this.#runs.some((run) => run.hasSeenCrash);
  }

  isCallerAHandler(): boolean {
    return this.running > 0 && isCalledFrom(this.#run.name);
  }

  invoke(connection: Connection, { fields, problem }: DecodedFrame): void {
    const call = fields as unknown as Required<InvokeFunction>;
    const { invocation_id: id, function_id: functionId, traceparent, tracestate, baggage } = call;
    const handler = this.byId.get(functionId);
    if (handler && !problem) {
      const trace = traceparent || baggage ? { traceparent, tracestate, baggage } : undefined;
      void withTrace(trace, () => this.#run(handler, call, new Run(trace, connection)));
      return;
    }
    const missing = { code: "function_not_found", message: "The worker has just unregistered this function." };
    connection.send(encodeFailure(id, functionId, problem ? unsendable(problem) : missing));
  }

  abort(connection: Connection, invocationId: unknown, reason: Error): void {
    if (!this.jobs.cancel(connection, invocationId, reason)) this.#runs.get(invocationId)?.abort(reason);
  }

  /** With `connection`, only those that run for it. */
  abortAll(reason: Error, connection?: Connection): void {
    for (const run of this.#runs.values()) if (!connection || run.connection === connection) run.abort(reason);
  }

  readonly #run = async (handler: FunctionHandler, call: Required<InvokeFunction>, run: Run): Promise<void> => {
    const { invocation_id: id, function_id: functionId, ticket } = call;
    this.#runs.set(id, run);
    if (ticket) this.jobs.start(id, run, ticket, (call.metadata as JobMetadata).job_id);
    countTurn();
    try {
      const result = await handler(call.data, call.metadata as CallMetadata, run);
      if (ticket) this.jobs.finish(id, run, encodeOutcome(id, functionId, result));
      else run.connection?.send(encodeOutcome(id, functionId, result));
    } catch (thrown) {
      const error = toErrorBody(thrown);
      if (ticket) this.jobs.fail(id, run, encodeFailure(id, functionId, error), error.message);
      else run.connection?.send(encodeFailure(id, functionId, error));
    } finally {
      run.moveTo(undefined);
      this.#runs.take(id);
      countTurn();
      this.#onFinished();
    }
  };
}
