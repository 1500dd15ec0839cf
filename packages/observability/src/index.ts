export { mountMetrics, mountProbes } from "./routes.ts";
export { TelemetryIntake } from "./telemetry/intake.ts";
export { TelemetrySockets } from "./telemetry/sockets.ts";
