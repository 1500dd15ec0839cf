import { expect, test } from "vitest";
import { requestedProtocol } from "./settings.ts";

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318" };

test.each([
  [{}, undefined],
  [{ OTEL_SERVICE_NAME: "shop", OTEL_EXPORTER_OTLP_ENDPOINT: " " }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: "TRUE" }, undefined],
  [{ ...ON, OTEL_TRACES_EXPORTER: "none" }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: "false" }, "http/protobuf"],
  [{ OTEL_TRACES_EXPORTER: "otlp" }, "http/protobuf"],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "collector:4317", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "grpc"],
  [{ ...ON, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json" }, "http/json"],
])("%j selects %s", (env, protocol) => {
  expect(requestedProtocol(env)).toBe(protocol);
});

test.each([
  ["OTEL_TRACES_EXPORTER", "zipkin"],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "thrift"],
  ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "user:hush@collector:4318"],
])("a bad %s is named and not repeated", (name, value) => {
  const select = () => requestedProtocol({ ...ON, [name]: value });
  expect(select).toThrow(`${name}: Expected`);
  expect(select).not.toThrow(value);
});
