import type { Logger } from "@iii-ts/core";
import { ignore, settlesWithin } from "@iii-ts/core/protocol";
import { throttledWarnings } from "@iii-ts/core/worker";
import { DiagLogLevel, diag } from "@opentelemetry/api";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { engineSpans } from "./engine-spans.ts";
import { logExporter, openExporter } from "./exporter.ts";
import type { Tracing } from "./index.ts";
import type { Destination } from "./settings.ts";
import { toReadableSpans } from "./worker-spans.ts";

const DEFAULT_SERVICE = "iii";

/** The engine's spans and its workers' go through a bounded queue to each destination. */
export async function openPipeline(destinations: readonly Destination[], log: Logger): Promise<Tracing> {
  const warn = throttledWarnings(log);
  // Such as a misspelt sampler, or spans that overflowed the queue.
  const report = (error: string): void => warn({ error }, "OpenTelemetry reported a problem");
  diag.setLogger(
    { error: report, warn: report, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );

  const exporters = destinations.map((to) => (to === "console" ? logExporter(log) : openExporter(to, warn)));
  const queues = (await Promise.all(exporters)).map((exporter) => new BatchSpanProcessor(exporter));
  const resource = defaultResource()
    .merge(resourceFromAttributes({ "service.name": DEFAULT_SERVICE }))
    .merge(detectResources({ detectors: [envDetector] }));
  const provider = new BasicTracerProvider({ resource, spanProcessors: queues });
  log.info({ protocol: destinations.join(), service_name: resource.attributes["service.name"] }, "Tracing is on");

  return {
    ...engineSpans(provider.getTracer("@iii-ts/tracing")),
    forward(spans) {
      for (const span of toReadableSpans(spans)) for (const queue of queues) queue.onEnd(span);
    },
    async close(timeoutMs) {
      const isOnTime = await settlesWithin(provider.shutdown(), timeoutMs);
      if (!isOnTime) log.warn({}, "The last spans were dropped, because the collector did not take them in time");
    },
  };
}
