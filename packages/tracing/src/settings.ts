type Environment = Readonly<Record<string, string | undefined>>;

const PROTOCOLS = ["http/protobuf", "http/json", "grpc"] as const;

export type Protocol = (typeof PROTOCOLS)[number];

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

/**
 * `undefined` when tracing is off. The libraries read the other variables, but they would answer a bad endpoint by
 * sending to localhost. No error repeats a value, which may hold a secret.
 */
export function requestedProtocol(env: Environment): Protocol | undefined {
  const exporter = read(env, "OTEL_TRACES_EXPORTER")?.toLowerCase();
  const endpoint = exporterSetting(env, "ENDPOINT");
  if (read(env, "OTEL_SDK_DISABLED")?.toLowerCase() === "true" || exporter === "none") return undefined;
  if (!exporter && !endpoint.value) return undefined;
  if (exporter && exporter !== "otlp") throw new Error("OTEL_TRACES_EXPORTER: Expected otlp or none.");

  const { name, value = "http/protobuf" } = exporterSetting(env, "PROTOCOL");
  const protocol = PROTOCOLS.find((known) => known === value.toLowerCase());
  if (!protocol) throw new Error(`${name}: Expected one of ${PROTOCOLS.join(", ")}.`);

  const url = protocol === "grpc" && !endpoint.value?.includes("://") ? `http://${endpoint.value}` : endpoint.value;
  if (endpoint.value && !isHttpUrl(url ?? "")) {
    throw new Error(`${endpoint.name}: Expected an http or https URL, such as http://localhost:4318.`);
  }
  return protocol;
}
