import type { CallAction, Duration, JobOptions, TraceContext } from "@iii-ts/protocol";

/** `traceparent`, `tracestate` and `baggage` default to those of the call that the current handler is serving. */
export interface TriggerRequest<TInput = unknown> extends TraceContext {
  function_id: string;
  payload?: TInput;
  /** Without one, the call waits for the function's result. */
  action?: CallAction;
  timeoutMs?: Duration;
  /** The handler's second argument. */
  metadata?: unknown;
}

export type EnqueueResult = {
  messageReceiptId: string;
  /** Present when nothing was stored, because the job of this receipt has the same id or holds the `dedup_key`. */
  duplicate?: true;
};

export type TriggerAction = CallAction;

export const TriggerAction = {
  /** The call resolves with an `EnqueueResult` once the job is stored. */
  Enqueue: (options: { queue: string } & JobOptions): Extract<CallAction, { type: "enqueue" }> => ({
    type: "enqueue",
    ...options,
  }),
  /** The call resolves without an answer, so nothing confirms that it arrived. */
  Void: (options?: Record<string, never>): { type: "void" } => ({ ...options, type: "void" }),
} as const;
