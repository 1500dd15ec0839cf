import type { Logger } from "@iii-ts/core";
import { codeOf } from "@iii-ts/core/protocol";
import type { Warn } from "@iii-ts/core/worker";
import { ExportResultCode, hrTimeToMilliseconds } from "@opentelemetry/core";
import type { SpanExporter } from "@opentelemetry/sdk-trace-base";
import type { Protocol } from "./settings.ts";

function explainMissingGrpc(cause: unknown): never {
  if (codeOf(cause) !== "ERR_MODULE_NOT_FOUND") throw cause;
  throw new Error(
    "The OTLP protocol grpc needs one more package. Run: npm install @opentelemetry/exporter-trace-otlp-grpc@0.223, or set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.",
    { cause },
  );
}

const LIBRARIES: Record<Protocol, () => Promise<{ OTLPTraceExporter: new () => SpanExporter }>> = {
  "http/protobuf": () => import("@opentelemetry/exporter-trace-otlp-proto"),
  "http/json": () => import("@opentelemetry/exporter-trace-otlp-http"),
  grpc: () => import("@opentelemetry/exporter-trace-otlp-grpc").catch(explainMissingGrpc),
};

/** A failed export ends here, as a warning. The library's own report would quote the collector's whole answer. */
export async function openExporter(protocol: Protocol, warn: Warn): Promise<SpanExporter> {
  const exporter = new (await LIBRARIES[protocol]()).OTLPTraceExporter();
  return {
    export: (spans, done) =>
      exporter.export(spans, ({ code, error }) => {
        if (code === ExportResultCode.FAILED) {
          const fields = { spans: spans.length, error: error?.message || codeOf(error) };
          warn(fields, "Spans were dropped, because the collector did not take them");
        }
        done({ code: ExportResultCode.SUCCESS });
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** The library's console exporter prints many lines a span, which would break a log of one JSON object a line. */
export function logExporter(log: Logger): SpanExporter {
  return {
    export(spans, done) {
      for (const span of spans) {
        const { name, attributes, status, duration, parentSpanContext } = span;
        const { traceId, spanId } = span.spanContext();
        const ids = { trace_id: traceId, span_id: spanId, parent_span_id: parentSpanContext?.spanId };
        log.info(
          { span: name, ...ids, duration_ms: hrTimeToMilliseconds(duration), status, attributes },
          "A span ended",
        );
      }
      done({ code: ExportResultCode.SUCCESS });
    },
    shutdown: async () => {},
  };
}
