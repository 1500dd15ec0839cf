import type { Logger, Tracer } from "@iii-ts/core";
import { requestedProtocol } from "./settings.ts";

export interface Tracing extends Tracer {
  /** Sends the spans that remain, waiting no longer than `timeoutMs`. Never rejects. */
  close(timeoutMs: number): Promise<void>;
}

/**
 * A tracer for `EngineBuilder`, if this process's `OTEL_*` variables ask for one. Otherwise no OpenTelemetry
 * library is loaded. Rejects when a variable cannot be honoured.
 */
export async function startTracing(log: Logger): Promise<Tracing | undefined> {
  const protocol = requestedProtocol(process.env);
  if (!protocol) return undefined;
  const { openPipeline } = await import("./pipeline.ts");
  return openPipeline(protocol, log);
}
