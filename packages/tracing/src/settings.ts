import type { Warn } from "@iii-ts/core/worker";

type Environment = Readonly<Record<string, string | undefined>>;

const PROTOCOLS = ["http/protobuf", "http/json", "grpc"] as const;
const EXPORTERS = ["otlp", "console", "none"] as const;

export type Protocol = (typeof PROTOCOLS)[number];
/** Where spans go: to a collector, or to the log. */
export type Destination = Protocol | "console";

/** As OpenTelemetry specifies, an empty variable is unset. */
function read(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

/** The variable for traces overrides the one for all signals. */
function exporterSetting(env: Environment, suffix: string): { name: string; value?: string } {
  const own = `OTEL_EXPORTER_OTLP_TRACES_${suffix}`;
  const name = read(env, own) ? own : `OTEL_EXPORTER_OTLP_${suffix}`;
  return { name, value: read(env, name) };
}

function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** As OpenTelemetry specifies, a choice that is not known is reported and left out. */
function known<Choice extends string>(
  name: string,
  values: string[],
  choices: readonly Choice[],
  warn: Warn,
): Choice[] {
  const wanted = values.map((value) => value.trim().toLowerCase()).filter((value) => value !== "");
  if (wanted.some((value) => !choices.includes(value as Choice))) {
    warn({ variable: name, expected: choices.join(", ") }, "An OpenTelemetry variable has a value that is ignored");
  }
  return choices.filter((choice) => wanted.includes(choice));
}

/** The libraries would answer a bad endpoint by sending to localhost. */
function otlpProtocol(env: Environment, warn: Warn): Protocol {
  const { name, value = "" } = exporterSetting(env, "PROTOCOL");
  const [protocol = "http/protobuf"] = known(name, [value], PROTOCOLS, warn);
  const endpoint = exporterSetting(env, "ENDPOINT");
  const url = protocol === "grpc" && !endpoint.value?.includes("://") ? `http://${endpoint.value}` : endpoint.value;
  if (endpoint.value && !isHttpUrl(url ?? "")) {
    throw new Error(`${endpoint.name}: Expected an http or https URL, such as http://localhost:4318.`);
  }
  return protocol;
}

/** Empty when tracing is off. The libraries read the other variables. No message repeats a value, which may be secret. */
export function requestedDestinations(env: Environment, warn: Warn): Destination[] {
  if (read(env, "OTEL_SDK_DISABLED")?.toLowerCase() === "true") return [];
  const exporters = known("OTEL_TRACES_EXPORTER", read(env, "OTEL_TRACES_EXPORTER")?.split(",") ?? [], EXPORTERS, warn);
  if (exporters.length === 0 && exporterSetting(env, "ENDPOINT").value) exporters.push("otlp");
  if (exporters.includes("none")) return [];
  return exporters.map((exporter) => (exporter === "otlp" ? otlpProtocol(env, warn) : "console"));
}
