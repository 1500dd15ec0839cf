import { expect, test } from "vitest";
import { requestedDestinations } from "./settings.ts";

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318" };

test.each([
  [{}, undefined],
  [{ OTEL_SERVICE_NAME: "shop", OTEL_EXPORTER_OTLP_ENDPOINT: " " }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: "TRUE" }, undefined],
  [{ ...ON, OTEL_TRACES_EXPORTER: "none" }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: "false" }, "http/protobuf"],
  [{ OTEL_TRACES_EXPORTER: "otlp, Console" }, "http/protobuf,console"],
  [{ ...ON, OTEL_TRACES_EXPORTER: "console" }, "console"],
  [{ OTEL_TRACES_EXPORTER: "otlp" }, "http/protobuf"],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "collector:4317", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "grpc"],
  [{ ...ON, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json" }, "http/json"],
])("%j selects %s", (env, destinations) => {
  expect(requestedDestinations(env, expect.unreachable).join() || undefined).toBe(destinations);
});

test.each([
  ["OTEL_TRACES_EXPORTER", "zipkin"],
  ["OTEL_TRACES_EXPORTER", "otlp,zipkin"],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "thrift"],
])("%s=%s is reported, and the rest holds", (variable, value) => {
  const warnings = [];
  expect(requestedDestinations({ ...ON, [variable]: value }, (fields) => warnings.push(fields))).toEqual([
    "http/protobuf",
  ]);
  expect(warnings).toEqual([{ variable, expected: expect.any(String) }]);
});

test("a bad endpoint is named and not repeated", () => {
  const select = () =>
    requestedDestinations({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "user:hush@collector:4318" }, expect.unreachable);
  expect(select).toThrow("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: Expected");
  expect(select).not.toThrow("hush");
});
