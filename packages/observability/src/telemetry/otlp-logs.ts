import { type JsonObject, type Logger, z } from "@iii-ts/core";
import { optional } from "@iii-ts/core/worker";
import { ValueReader } from "./otlp-values.ts";

const RECORD_CHARACTERS = 16_384;
const LONGEST_NAME = 256;

const logRecord = z.object({
  severityNumber: z.number().catch(0),
  body: z.unknown().optional(),
  attributes: z.unknown().optional(),
  traceId: optional(z.string()),
  spanId: optional(z.string()),
});
const request = z.object({
  resourceLogs: z.array(
    z.object({
      resource: optional(z.object({ attributes: z.unknown().optional() })),
      scopeLogs: z.array(z.object({ logRecords: z.array(logRecord).default([]) })).default([]),
    }),
  ),
});

export interface LogEntry {
  level: keyof Logger;
  /** As `engine::log::*` writes them. Whatever the worker chose is a value, or sits below one of these keys. */
  fields(): Record<string, unknown>;
}

/** OTLP has four numbers for each of trace, debug, info, warn, error and fatal. Zero means not stated. */
function levelOf(severity: number): keyof Logger {
  if (severity >= 17) return "error";
  if (severity >= 13) return "warn";
  return severity >= 9 || severity <= 0 ? "info" : "debug";
}

function nameIn(...candidates: unknown[]): string | undefined {
  return candidates.find((each): each is string => typeof each === "string" && each !== "")?.slice(0, LONGEST_NAME);
}

function fieldsOf(record: z.infer<typeof logRecord>, resource: JsonObject): Record<string, unknown> {
  const reader = new ValueReader(RECORD_CHARACTERS);
  const text = reader.value(record.body);
  // These are where iii's `Logger` puts its arguments.
  const {
    "log.data": data,
    "service.name": service,
    trace_id,
    span_id,
    ...rest
  } = reader.attributes(record.attributes);
  return {
    text,
    data,
    attributes: Object.keys(rest).length > 0 ? rest : undefined,
    trace_id: nameIn(trace_id, record.traceId),
    span_id: nameIn(span_id, record.spanId),
    service_name: nameIn(service, resource["service.name"]),
    truncated: reader.isTruncated || undefined,
  };
}

/** Throws if `json` is not an OTLP/JSON logs request. */
export function readLogs(json: unknown): LogEntry[] {
  return request.parse(json).resourceLogs.flatMap(({ resource, scopeLogs }) => {
    const attributes = new ValueReader(RECORD_CHARACTERS).attributes(resource?.attributes);
    return scopeLogs
      .flatMap(({ logRecords }) => logRecords)
      .map((record) => ({ level: levelOf(record.severityNumber), fields: () => fieldsOf(record, attributes) }));
  });
}
