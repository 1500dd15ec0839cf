import { z } from "@iii-ts/core";
import { optional, type WorkerSpan, type WorkerSpans } from "@iii-ts/core/worker";
import { ValueReader } from "./otlp-values.ts";

/** Spans wait in memory while the collector is down, and iii's clients put whole payloads in them. */
const SPAN_CHARACTERS = 32_768;
const MOST_EVENTS_OR_LINKS = 128;

const traceId = z.string().regex(/^[\da-f]{32}$/i);
const spanId = z.string().regex(/^[\da-f]{16}$/i);
const nanoseconds = z
  .union([z.string().regex(/^\d{1,19}$/), z.number().min(0).max(1e19).transform(Math.round)])
  .transform((time) => BigInt(time));
const attributes = z.unknown().optional();
const name = z.string().default("");

const span = z.object({
  traceId,
  spanId,
  parentSpanId: optional(spanId.or(z.literal(""))),
  traceState: optional(z.string()),
  name,
  kind: z.int().min(0).max(5).catch(0),
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds,
  status: optional(z.object({ code: z.int().min(0).max(2).catch(0), message: optional(z.string()) })),
  attributes,
  events: z.array(z.object({ name, timeUnixNano: nanoseconds, attributes })).default([]),
  links: z.array(z.object({ traceId, spanId, attributes })).default([]),
});
const request = z.object({
  resourceSpans: z.array(
    z.object({
      resource: optional(z.object({ attributes })),
      scopeSpans: z
        .array(
          z.object({
            scope: optional(z.object({ name, version: optional(z.string()) })),
            spans: z.array(span).default([]),
          }),
        )
        .default([]),
    }),
  ),
});

function readSpan(sent: z.infer<typeof span>): WorkerSpan {
  const reader = new ValueReader(SPAN_CHARACTERS);
  const { status } = sent;
  return {
    traceId: sent.traceId,
    spanId: sent.spanId,
    parentSpanId: sent.parentSpanId || undefined,
    traceState: sent.traceState && reader.text(sent.traceState),
    name: reader.text(sent.name),
    kind: sent.kind,
    startedAt: sent.startTimeUnixNano,
    endedAt: sent.endTimeUnixNano,
    status: { code: status?.code ?? 0, message: status?.message && reader.text(status.message) },
    attributes: reader.attributes(sent.attributes),
    links: sent.links
      .slice(0, MOST_EVENTS_OR_LINKS)
      .map((link) => ({ ...link, attributes: reader.attributes(link.attributes) })),
    events: sent.events.slice(0, MOST_EVENTS_OR_LINKS).map((event) => ({
      name: reader.text(event.name),
      at: event.timeUnixNano,
      attributes: reader.attributes(event.attributes),
    })),
  };
}

/** Throws if `json` is not an OTLP/JSON trace request. */
export function readSpans(json: unknown): WorkerSpans[] {
  return request.parse(json).resourceSpans.flatMap(({ resource, scopeSpans }) => {
    const reader = new ValueReader(SPAN_CHARACTERS);
    const described = reader.attributes(resource?.attributes);
    return scopeSpans.map(({ scope, spans }) => ({
      resource: described,
      scope: { name: reader.text(scope?.name ?? ""), version: scope?.version && reader.text(scope.version) },
      spans: spans.map(readSpan),
    }));
  });
}
