import type { Logger, Tracer } from "@iii-ts/core";
import { requestedDestinations } from "./settings.ts";

export interface Tracing extends Tracer {
  /** Sends the spans that remain, waiting no longer than `timeoutMs`. Never rejects. */
  close(timeoutMs: number): Promise<void>;
}

/**
 * A tracer for `EngineBuilder`, if this process's `OTEL_*` variables ask for one. Otherwise no OpenTelemetry
 * library is loaded. Rejects when the endpoint cannot be used.
 */
export async function startTracing(log: Logger): Promise<Tracing | undefined> {
  const destinations = requestedDestinations(process.env, (fields, message) => log.warn(fields, message));
  if (destinations.length === 0) return undefined;
  const { openPipeline } = await import("./pipeline.ts");
  return openPipeline(destinations, log);
}
