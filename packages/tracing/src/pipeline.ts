import { ignore, type Logger, settlesWithin, throttledWarnings } from "@iii-ts/core";
import { DiagLogLevel, diag } from "@opentelemetry/api";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { engineSpans } from "./engine-spans.ts";
import { openExporter } from "./exporter.ts";
import type { Tracing } from "./index.ts";
import type { Protocol } from "./settings.ts";
import { toReadableSpans } from "./worker-spans.ts";

const DEFAULT_SERVICE = "iii";

/** The engine's spans and its workers' go through one bounded queue to one collector. */
export async function openPipeline(protocol: Protocol, log: Logger): Promise<Tracing> {
  const warn = throttledWarnings(log);
  // Such as a misspelt sampler, or spans that overflowed the queue.
  const report = (error: string): void => warn({ error }, "OpenTelemetry reported a problem");
  diag.setLogger(
    { error: report, warn: report, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );

  const queue = new BatchSpanProcessor(await openExporter(protocol, warn));
  const resource = defaultResource()
    .merge(resourceFromAttributes({ "service.name": DEFAULT_SERVICE }))
    .merge(detectResources({ detectors: [envDetector] }));
  const provider = new BasicTracerProvider({ resource, spanProcessors: [queue] });
  log.info({ protocol, service_name: resource.attributes["service.name"] }, "Tracing is on");

  return {
    ...engineSpans(provider.getTracer("@iii-ts/tracing")),
    forward(spans) {
      for (const span of toReadableSpans(spans)) queue.onEnd(span);
    },
    async close(timeoutMs) {
      const isOnTime = await settlesWithin(provider.shutdown(), timeoutMs);
      if (!isOnTime) log.warn({}, "The last spans were dropped, because the collector did not take them in time");
    },
  };
}
