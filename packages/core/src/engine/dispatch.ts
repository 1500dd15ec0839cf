import {
  CANNOT_ENQUEUE,
  type CallAction,
  checkAction,
  codeOf,
  deferred,
  ENQUEUE_FUNCTION,
  EngineError,
  explain,
  ignore,
  recode,
  toValue,
  turnedAway,
} from "@iii-ts/protocol";
import type { Invocation, Peer, RunningCall } from "../calls/peer.ts";
import type { Span } from "../observe/tracer.ts";
import { peerElsewhere } from "./call-router.ts";
import type { Engine } from "./engine.ts";
import { functionNotFound } from "./missing.ts";

/** Past this, a worker is not keeping up, and holding more of its calls would only use memory. */
const MOST_CALLS_PER_WORKER = 100_000;

export interface Dispatched {
  result: Promise<unknown>;
  /** Absent when the call has reached nobody. */
  executor?: Peer;
  /** For a call that waits for its worker to connect: resolves once it no longer does. */
  waiting?: Promise<void>;
}

function executorOf(engine: Engine, { functionId, context }: Invocation): Peer | undefined {
  return engine.functions.choose(functionId, context.caller) ?? peerElsewhere(engine, functionId, context.caller);
}

/** Gives a call to a worker of this engine, else of another, else to one that is expected in a moment. */
function sendCall(engine: Engine, invocation: Invocation): Dispatched {
  const executor = executorOf(engine, invocation);
  return (!executor && sendOnArrival(engine, invocation)) || sendTo(executor, engine, invocation);
}

function sendOnArrival(engine: Engine, invocation: Invocation): Dispatched | undefined {
  const [outcome, started] = [deferred<unknown>(), deferred()];
  let executor: Peer | undefined;
  const hasWorker = (): boolean => {
    executor = executorOf(engine, invocation);
    return executor !== undefined;
  };
  const isHeld = engine.expectedWorkers.hold(invocation.functionId, invocation.context.caller, hasWorker, () => {
    outcome.resolve(sendTo(executor, engine, invocation).result);
    started.resolve();
  });
  return isHeld ? { result: outcome.promise, waiting: started.promise } : undefined;
}

function sendTo(executor: Peer | undefined, engine: Engine, invocation: Invocation): Dispatched {
  if (!executor) return { result: Promise.reject(functionNotFound(engine, invocation.functionId)) };
  return { result: invokeOn(executor, invocation).result, executor };
}

/** Turns the call away if `executor` has too many. */
export function invokeOn(executor: Peer, invocation: Invocation): RunningCall {
  if (executor.load < MOST_CALLS_PER_WORKER) return executor.invoke(invocation);
  const message = `The function's worker is running ${MOST_CALLS_PER_WORKER} calls, which is the limit. Send fewer at once, or use a queue.`;
  return { result: Promise.reject(turnedAway("OVERLOADED", message)), cancel: ignore };
}

function sendWithin(span: Span | undefined, engine: Engine, invocation: Invocation): Dispatched {
  if (!span) return sendCall(engine, invocation);
  const dispatched = sendCall(engine, { ...invocation, context: { ...invocation.context, trace: span.trace } });
  span.endWith(dispatched.result);
  return dispatched;
}

function asEnqueueError(error: unknown): never {
  const code = codeOf(error);
  if (code === "function_not_found") {
    throw new EngineError("enqueue_error", CANNOT_ENQUEUE);
  }
  throw code === "UNSUPPORTED" || code === "enqueue_error" ? error : recode(error, "enqueue_error");
}

/** Starts a call before returning, so that calls start in the order they were made. */
export function dispatch(engine: Engine, invocation: Invocation, action: CallAction | undefined): Dispatched {
  if (action !== undefined && action !== null) checkAction(action);
  const queue = action?.type === "enqueue" ? action.queue : undefined;
  const span = engine.tracer?.startCall(invocation.context.trace, invocation.functionId, queue);
  if (!action) return sendWithin(span, engine, invocation);
  const { functionId, payload, context } = invocation;
  if (action.type === "enqueue") {
    const data = engine.local.rawFields.get(ENQUEUE_FUNCTION) === "data" ? payload : toValue(payload);
    // Several times quicker than a spread that is followed by more fields.
    const job = Object.assign({}, action, { type: undefined, function_id: functionId, data });
    const { result, executor } = sendWithin(span, engine, { functionId: ENQUEUE_FUNCTION, payload: job, context });
    return { result: result.catch(asEnqueueError), executor };
  }
  const { result, executor, waiting } = sendWithin(span, engine, { functionId, payload, context, isVoid: true });
  result.catch((error: unknown) => logVoidFailure(engine, functionId, error));
  return { result: Promise.resolve(undefined), executor, waiting };
}

export function logVoidFailure(engine: Engine, functionId: string | undefined, error: unknown): void {
  engine.log.warn({ function_id: functionId, code: codeOf(error), error: explain(error) }, "A void call failed");
}
