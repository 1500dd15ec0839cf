import type { JsonObject } from "@iii-ts/core";
import type { WorkerSpans } from "@iii-ts/core/worker";
import { type Attributes, type HrTime, type SpanContext, TraceFlags } from "@opentelemetry/api";
import { hrTimeDuration, isAttributeValue, TraceState } from "@opentelemetry/core";
import { resourceFromAttributes } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";

const NANOSECONDS = 1_000_000_000n;

function timeOf(nanoseconds: bigint): HrTime {
  return [Number(nanoseconds / NANOSECONDS), Number(nanoseconds % NANOSECONDS)];
}

/** A worker sends only the spans that it sampled. */
function sampled(traceId: string, spanId: string, state?: string): SpanContext {
  return { traceId, spanId, traceFlags: TraceFlags.SAMPLED, traceState: state ? new TraceState(state) : undefined };
}

/** The libraries take no nested values, so those become JSON text. */
function flat(attributes: JsonObject): Attributes {
  return Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [key, isAttributeValue(value) ? value : JSON.stringify(value)]),
  );
}

/** The form that the exporters take, so that a worker's spans go out in whichever protocol the engine's do. */
export function toReadableSpans({ resource: described, scope, spans }: WorkerSpans): ReadableSpan[] {
  const resource = resourceFromAttributes(flat(described));
  return spans.map(({ traceId, spanId, parentSpanId, name, kind, startedAt, endedAt, status, ...span }) => ({
    resource,
    instrumentationScope: scope,
    spanContext: () => sampled(traceId, spanId, span.traceState),
    parentSpanContext: parentSpanId === undefined ? undefined : sampled(traceId, parentSpanId),
    name,
    // OTLP counts from "unspecified", and the API from "internal".
    kind: Math.max(kind - 1, 0),
    startTime: timeOf(startedAt),
    endTime: timeOf(endedAt),
    duration: hrTimeDuration(timeOf(startedAt), timeOf(endedAt)),
    ended: true,
    status,
    attributes: flat(span.attributes),
    events: span.events.map((event) => ({
      name: event.name,
      time: timeOf(event.at),
      attributes: flat(event.attributes),
    })),
    links: span.links.map((link) => ({
      context: sampled(link.traceId, link.spanId),
      attributes: flat(link.attributes),
    })),
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }));
}
