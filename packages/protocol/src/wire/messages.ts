import type { ErrorBody } from "../errors/errors.ts";
import type { Duration } from "../timing/duration.ts";

export const DEFAULT_PORT = 49134;
/** How long either end may answer no ping before the other drops it. */
export const DEFAULT_SILENCE_MS = 30_000;

/** At the upgrade, our SDK gives its link a random key in this header. An engine that takes lifelines echoes it. */
export const LINK_HEADER = "iii-link";
/** Marks a lifeline: a second WebSocket, open while the event loop behind the link with this key is blocked. */
export const LIFELINE_HEADER = "iii-lifeline";
/** Between ends that both send this, an engine that shuts down sends the client on, and refuses none of its calls. */
export const HANDOVER_HEADER = "iii-handover";

/** W3C trace context. The engine passes it through calls, triggers and jobs. */
export interface TraceContext {
  traceparent?: string;
  /** Belongs to `traceparent`, and means nothing without it. */
  tracestate?: string;
  baggage?: string;
}

/** For one job, in place of its queue's settings of the same names. */
export interface JobSettings {
  /** All attempts, including the first. */
  max_retries?: number;
  /** The first wait after a failure. It doubles each time. */
  backoff_ms?: Duration;
  /** The longest attempt. */
  timeout_ms?: Duration;
}

export interface JobOptions extends JobSettings {
  delay_ms?: Duration;
  /** Milliseconds since the Unix epoch, a `Date`, or an ISO 8601 time with an offset. */
  run_at?: number | string | Date;
  /** 0 to 255; higher runs first. */
  priority?: number;
  /** Held until the job ends. A duplicate gets the first job's receipt. */
  dedup_key?: string;
  /** Runs after `wait_ms`, unless a later job of the same function and `key` has replaced it by then. */
  debounce?: { key: string; wait_ms: Duration };
  /** Keeps the result for `get_job` and `await_job`: for the queue's `result_ttl_ms`, or for this long. */
  keep_result?: boolean | Duration;
  /** Texts by which the job is found in its queue's history. */
  tags?: readonly string[];
}

export type CallAction = { type: "void" } | ({ type: "enqueue"; queue: string } & JobOptions);

export interface InvokeFunction extends TraceContext {
  type: "invokefunction";
  invocation_id?: string;
  function_id: string;
  data?: unknown;
  action?: CallAction;
  metadata?: unknown;
  /** Not in iii. With it, the worker can take this job up on a later connection. */
  ticket?: string;
}

export interface InvocationResult {
  type: "invocationresult";
  invocation_id: string;
  function_id?: string;
  result?: unknown;
  error?: ErrorBody;
  /** Not in iii. The handler returned, and `error` says only why its result could not be sent. */
  returned?: true;
}

export interface FunctionDetails {
  description?: string;
  request_format?: unknown;
  response_format?: unknown;
  metadata?: unknown;
}

export interface RegisterFunction extends FunctionDetails {
  type: "registerfunction";
  id: string;
  /** iii's URL-backed functions, which this engine refuses. */
  invocation?: unknown;
}

export interface TriggerTypeDetails {
  id: string;
  description?: string;
  trigger_request_format?: unknown;
  call_request_format?: unknown;
}

export interface TriggerDetails {
  id: string;
  trigger_type: string;
  function_id: string;
  config: unknown;
  metadata?: unknown;
}

export type RegisterTrigger = { type: "registertrigger" } & TriggerDetails;
export type UnregisterTrigger = { type: "unregistertrigger"; id: string } & Partial<TriggerDetails>;

export interface TriggerRegistrationResult {
  type: "triggerregistrationresult";
  id: string;
  trigger_type: string;
  function_id: string;
  error?: ErrorBody;
}

/** Not in iii. Answers `takeup`, with the job's next ticket or with the reason for a refusal. */
export interface TakenUp {
  type: "takenup";
  invocation_id: string;
  ticket?: string;
  error?: ErrorBody;
}

type EitherWay = InvokeFunction | InvocationResult | RegisterTrigger | UnregisterTrigger | TriggerRegistrationResult;

export type WorkerMessage =
  | EitherWay
  | RegisterFunction
  | { type: "unregisterfunction"; id: string }
  | ({ type: "registertriggertype" } & TriggerTypeDetails)
  | { type: "unregistertriggertype"; id: string }
  | { type: "reattach"; previous_worker_id: string; reattach_token?: string }
  | { type: "registerservice" }
  | { type: "ping" }
  /** Not in iii, like the next two. Asks to go on with a job of an earlier connection. Its result may follow at once. */
  | { type: "takeup"; invocation_id: string; ticket: string; job_id: string; elapsed_ms: number }
  /** The job's result will not come on this connection. */
  | { type: "leavejob"; invocation_id: string }
  /** Asks for `confirmed`, once the results of jobs that were sent before it are stored. */
  | { type: "confirm" }
  /** Not in iii. Asks for no more calls, jobs or events, except the calls that this worker makes to itself. */
  | { type: "drain" }
  /** Not in iii. Answers `moveon`. From here on, calls come only while this client runs a handler for the engine. */
  | { type: "moving" }
  /** Not in iii. No more calls follow on this connection. */
  | { type: "fence" };

export type EngineMessage =
  | EitherWay
  | { type: "workerregistered"; worker_id: string; reattach_token: string; takes_up_jobs?: true }
  | { type: "pong" }
  | TakenUp
  | { type: "confirmed" }
  /** A registration or a frame was refused. */
  | { type: "error"; error: ErrorBody }
  /** Not in iii. Answers `drain`, after the last invocation that was sent. */
  | { type: "drained" }
  /** Not in iii. The engine is shutting down, so the client should connect to another. */
  | { type: "moveon" }
  /** Not in iii. The engine is about to close the connection, and asks for the `fence`. */
  | { type: "closing" }
  /** Not in iii. Answers `fence`, once every call before it has started and its writes have ended. */
  | { type: "fenced" }
  /** Not in iii. The result is no longer wanted. iii's clients ignore it. */
  | { type: "cancelinvocation"; invocation_id: string; error: ErrorBody };

/** The `metadata` of a call that runs a job or a trigger event. A trigger's own metadata is spread beside it. */
export interface JobMetadata {
  /** Unique within its inbox, and the same in every retry and redrive. */
  job_id: string;
  /** From 1. */
  attempt: number;
  /** The attempt whose failure makes the job a dead letter. */
  max_attempts: number;
  /** The queue or topic; `state:<function id>` for a state event. */
  queue: string;
}
