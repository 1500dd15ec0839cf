import { inspect } from "node:util";
import { currentTrace } from "./trace.ts";

type Level = "debug" | "info" | "warn" | "error";

/** Writes each entry to the console as one line, with the id of the trace that the current handler is serving. */
export class Logger {
  readonly #traceId: string | undefined;
  readonly #serviceName: string | undefined;
  readonly #spanId: string | undefined;

  constructor(traceId?: string, serviceName?: string, spanId?: string) {
    this.#traceId = traceId;
    this.#serviceName = serviceName;
    this.#spanId = spanId;
  }

  debug(message: string, data?: unknown): void {
    this.#write("debug", message, data);
  }

  info(message: string, data?: unknown): void {
    this.#write("info", message, data);
  }

  warn(message: string, data?: unknown): void {
    this.#write("warn", message, data);
  }

  error(message: string, data?: unknown): void {
    this.#write("error", message, data);
  }

  #write(level: Level, message: string, data: unknown): void {
    const [, traceId, spanId] = currentTrace()?.traceparent?.split("-") ?? [];
    const entry = {
      time: new Date().toISOString(),
      level,
      message: String(message),
      service_name: this.#serviceName,
      trace_id: this.#traceId ?? traceId,
      span_id: this.#spanId ?? spanId,
    };
    let line: string;
    try {
      line = JSON.stringify({ ...entry, data }, (_name, value) => (value instanceof Error ? inspect(value) : value));
    } catch {
      // A cycle or a bigint.
      line = JSON.stringify({ ...entry, data: inspect(data) });
    }
    console[level](line);
  }
}
