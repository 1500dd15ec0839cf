import type { JobMetadata, JsonObject, TraceContext } from "@iii-ts/protocol";

export interface Span {
  /** The context for whatever this work causes. */
  readonly trace: TraceContext;
  /** Ends the span when `result` settles. */
  endWith(result: Promise<unknown>): void;
}

/** A span that a worker recorded itself. Ids are hex, times are Unix nanoseconds, and the numbers are OTLP's. */
export interface WorkerSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  traceState?: string;
  name: string;
  kind: number;
  startedAt: bigint;
  endedAt: bigint;
  status: { code: number; message?: string };
  attributes: JsonObject;
  events: { name: string; at: bigint; attributes: JsonObject }[];
  links: { traceId: string; spanId: string; attributes: JsonObject }[];
}

/** The spans of one library in one process. */
export interface WorkerSpans {
  resource: JsonObject;
  scope: { name: string; version?: string };
  spans: WorkerSpan[];
}

/** Records the engine's work. No method throws. Without a tracer, the engine passes context on unchanged. */
export interface Tracer {
  /** `queue` is set for a call with the enqueue action. `undefined` leaves the call untraced. */
  startCall(parent: TraceContext, functionId: string, queue?: string): Span | undefined;
  /** One attempt at the handler of a job or trigger, or at its condition. */
  startAttempt(parent: TraceContext, functionId: string, job: JobMetadata): Span;
  forward(spans: WorkerSpans): void;
}
