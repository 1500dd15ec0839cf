import type { JsonObject, TraceContext, Tracer } from "@iii-ts/core";
import { LIMITS, toErrorBody } from "@iii-ts/core/protocol";
import type { Span } from "@iii-ts/core/worker";
import * as otel from "@opentelemetry/api";
import { parseTraceParent, TraceState } from "@opentelemetry/core";

const LONGEST_ERROR = 1024;

/** Dashboards and handshakes call these all day, so they join a trace but start none. */
function isHousekeeping(functionId: string): boolean {
  return functionId.startsWith("engine::") && !functionId.startsWith("engine::queue::enqueue");
}

/** What a worker calls while it runs a workflow. The run's steps have spans of their own. */
const RUN_UPKEEP = /^workflow::(claim|journal|commit|listen|follow)$/;

function runAttributes({ workflow, run_id }: JsonObject): otel.Attributes | undefined {
  if (typeof workflow !== "string" || typeof run_id !== "string") return undefined;
  return { "iii.workflow.id": workflow, "iii.workflow.run_id": run_id };
}

function contextOf({ traceparent, tracestate }: TraceContext): otel.Context {
  const parent = traceparent && parseTraceParent(traceparent);
  if (!parent) return otel.ROOT_CONTEXT;
  const traceState = tracestate ? new TraceState(tracestate) : undefined;
  return otel.trace.setSpanContext(otel.ROOT_CONTEXT, { ...parent, traceState, isRemote: true });
}

function fail(span: otel.Span, error: unknown): void {
  const { code, message } = toErrorBody(error);
  span.setAttribute("error.type", code.slice(0, LIMITS.nameBytes));
  span.setStatus({ code: otel.SpanStatusCode.ERROR, message: message.slice(0, LONGEST_ERROR) });
  span.end();
}

/** Spans carry names and ids, and never a payload, a key or a value. */
export function engineSpans(tracer: otel.Tracer): Omit<Tracer, "forward"> {
  function start(parent: TraceContext, name: string, kind: otel.SpanKind, attributes: otel.Attributes): Span {
    const span = tracer.startSpan(name, { kind, attributes }, contextOf(parent));
    const { traceId, spanId, traceFlags, traceState } = span.spanContext();
    // An unsampled span is passed on too, so that the rest of its trace is not sampled afresh.
    const traceparent = `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, "0")}`;
    return {
      trace: { traceparent, tracestate: traceState?.serialize() || undefined, baggage: parent.baggage },
      endWith(result) {
        if (!span.isRecording()) return;
        result.then(
          () => span.end(),
          (error: unknown) => fail(span, error),
        );
      },
    };
  }

  return {
    startCall(parent, functionId, queue) {
      // The request is not checked yet, so its queue may be anything.
      if (typeof queue === "string" && queue.length <= LIMITS.nameBytes) {
        return start(parent, `enqueue ${functionId}`, otel.SpanKind.PRODUCER, {
          "iii.function.id": functionId,
          "messaging.system": "iii",
          "messaging.operation.name": "enqueue",
          "messaging.operation.type": "send",
          "messaging.destination.name": queue,
        });
      }
      if (RUN_UPKEEP.test(functionId) || (parent.traceparent === undefined && isHousekeeping(functionId)))
        return undefined;
      return start(parent, `call ${functionId}`, otel.SpanKind.SERVER, { "iii.function.id": functionId });
    },
    startAttempt: (parent, functionId, { job_id, attempt, queue, ...metadata }) =>
      start(parent, `process ${functionId}`, otel.SpanKind.CONSUMER, {
        "iii.function.id": functionId,
        "iii.job.attempt": attempt,
        "messaging.system": "iii",
        "messaging.operation.name": "process",
        "messaging.operation.type": "process",
        "messaging.destination.name": queue,
        "messaging.message.id": job_id,
        ...runAttributes(metadata),
      }),
  };
}
