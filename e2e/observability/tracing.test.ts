import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineWorkflow } from "@iii-ts/sdk";
import { expect, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { reservePort } from "../../test-support/ports.ts";
import { connect, connectRaw } from "../support/clients.ts";
import { engineForTest, folderForTest, nodeForTest, runAsIiiProgram } from "../support/processes.ts";
import { fail } from "../support/steps.ts";
import { startCollector } from "./collector.ts";

const SOON = { OTEL_BSP_SCHEDULE_DELAY: "20" };
const ONLY_AT_SHUTDOWN = { OTEL_BSP_SCHEDULE_DELAY: "600000" };
const TRACE_ID = "ab".repeat(16);

const linesOf = ({ run }) => (run.output.stdout.match(/.*\n/g) ?? []).map((line) => JSON.parse(line));
const setUnder = ({ iii }, traceparent) =>
  iii.trigger({ function_id: "state::set", payload: { scope: "s", key: "k", value: 1 }, traceparent });

test("one trace runs from a write through its trigger, a job, a transaction and what that sent", async () => {
  const collector = await startCollector();
  const engine = await engineForTest({ env: { ...collector.env, ...SOON } });
  const { set, enqueue, transact, listen, record } = connect(engine);
  listen("state", "changed", { scope: "orders" }, () => enqueue("default", "charge", {}));
  record("charge", () =>
    transact({
      enqueue: [{ queue: "default", function_id: "ship", data: {} }],
      publish: [{ topic: "paid", data: {} }],
    }),
  );
  record("ship");
  listen("durable:subscriber", "audit", { topic: "paid" }, () => fail("No ledger"));
  await set("orders", "private-key", "private-value");

  const stem = ["call state::set", "process changed", "enqueue charge", "process charge", "call state::transaction"];
  for (const leaf of ["process ship", "process audit"]) {
    await expect.poll(() => collector.ancestry(leaf)).toEqual([...stem, leaf]);
  }
  const spans = collector.spans();
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(spans.find(({ name }) => name === "process audit")).toMatchObject({
    service: "iii",
    status: { code: 2, message: "No ledger" },
  });
  expect(JSON.stringify(spans)).not.toContain("private-");
});

test.each([
  ["iii-sdk-0.11", "call", ""],
  ["iii-sdk-0.19", "execute", "@iii-dev/observability"],
  ["iii-sdk-0.22", "execute", "@iii-dev/helpers/observability"],
])("the spans of %s fill the trace, and its logs join the engine's", async (sdk, verb, LOGGER_PACKAGE) => {
  const collector = await startCollector();
  const engine = await engineForTest({ env: { ...collector.env, ...SOON, III_TOKEN: "hush" } });
  runAsIiiProgram("traced-worker.mjs", sdk, { ...SOON, ENGINE_URL: `${engine.url}?token=hush`, LOGGER_PACKAGE });

  const line = [
    "call state::set",
    "process changed",
    `${verb} changed`,
    "enqueue ship",
    "process ship",
    `${verb} ship`,
  ];
  await expect.poll(() => collector.ancestry(`${verb} ship`)).toEqual(line);
  const { traceId, spanId, service } = collector.spans().find(({ name }) => name === `${verb} ship`);
  expect(service).toBe("shop");
  await expect
    .poll(() => linesOf(engine).find(({ text }) => text === "Shipped\nlate"))
    .toMatchObject({ level: "warn", data: { order: 7 }, service_name: "shop", trace_id: traceId, span_id: spanId });
  expect(engine.run.output.stdout).not.toContain("hush");
});

test.each([
  ["http/protobuf", "/v1/traces", "application/x-protobuf"],
  ["grpc", "/opentelemetry.proto.collector.trace.v1.TraceService/Export", "application/grpc"],
])("%s carries the headers and the service's name, and shutdown flushes", async (protocol, path, type) => {
  const collector = await startCollector({ protocol });
  const settings = { OTEL_EXPORTER_OTLP_HEADERS: "x-key=hush", OTEL_SERVICE_NAME: "orders-engine" };
  const engine = await engineForTest({ env: { ...collector.env, ...ONLY_AT_SHUTDOWN, ...settings } });
  await setUnder(connect(engine), `00-${TRACE_ID}-${"cd".repeat(8)}-01`);
  expect((await engine.terminate()).code).toBe(0);
  expect(collector.requests).toMatchObject([{ path, headers: { "x-key": "hush", "content-type": type } }]);
  const parts = ["call state::set", "orders-engine", Buffer.from(TRACE_ID, "hex")];
  expect(parts.map((part) => collector.requests[0].body.includes(part))).toEqual([true, true, true]);
});

test("the sampler decides at the root, and the rest of the trace follows", async () => {
  const collector = await startCollector();
  const sampler = { OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0" };
  const engine = await engineForTest({ env: { ...collector.env, ...sampler } });
  const client = connect(engine);
  const events = client.listen("state", "changed", { scope: "s" });
  for (const parent of [undefined, "nonsense", `00-${TRACE_ID}-${"cd".repeat(8)}-01`]) await setUnder(client, parent);
  await expect.poll(() => events.length).toBe(3);
  await engine.terminate();
  expect(collector.spans().map(({ name, traceId }) => [name, traceId])).toEqual([
    ["call state::set", TRACE_ID],
    ["process changed", TRACE_ID],
  ]);
});

test.each([
  ["down", async () => ({ OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await reservePort()}` })],
  ["mute", async () => (await startCollector({ isMute: true })).env],
])("a collector that is %s costs spans, and neither calls nor the exit", async (_how, envOf) => {
  const env = {
    ...(await envOf()),
    ...SOON,
    OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
    OTEL_EXPORTER_OTLP_HEADERS: "k=hush",
  };
  const engine = await engineForTest({ env, config: { shutdown_timeout_ms: 300 } });
  const { set, get } = connect(engine);
  await set("s", "k", 1);
  expect(await get("s", "k")).toBe(1);
  const { code, stdout, stderr } = await engine.terminate();
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/spans were dropped/i);
  expect(stdout).not.toContain("hush");
});

test("with tracing off, no OpenTelemetry library is loaded", async () => {
  const probe = join(folderForTest(), "probe.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(Object.keys(require.cache).join()));');
  const env = { ...(await startCollector()).env, OTEL_SDK_DISABLED: "true" };
  const { stderr } = await (await engineForTest({ env, nodeArgs: ["--require", probe] })).terminate();
  expect(stderr).toContain("pino");
  expect(stderr).not.toMatch(/opentelemetry|prom-client/);
});

test("an endpoint that cannot be used stops the start", async () => {
  const run = nodeForTest([BIN], {
    cwd: folderForTest(),
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: "no url", III_PORT: "0" },
  });
  expect(await run.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("ENDPOINT: Expected an http") });
});

test("spans go to each exporter in the list, and name their messaging operation", async () => {
  const collector = await startCollector();
  const engine = await engineForTest({ env: { ...collector.env, ...SOON, OTEL_TRACES_EXPORTER: "otlp,console" } });
  const { enqueue, record } = connect(engine);
  record("ship");
  await enqueue("default", "ship", {});
  const operationOf = ({ attributes }) =>
    attributes.find(({ key }) => key === "messaging.operation.name")?.value.stringValue;
  await expect.poll(() => collector.spans().map(operationOf).sort()).toEqual(["enqueue", "process"]);
  await expect
    .poll(() =>
      linesOf(engine)
        .flatMap(({ span }) => span ?? [])
        .sort(),
    )
    .toEqual(["enqueue ship", "process ship"]);
});

test.each(["on", "off"])(
  "with tracing %s, tracestate follows a write through its trigger to a job",
  async (tracing) => {
    const collector = await startCollector();
    const engine = await engineForTest({ env: tracing === "on" ? { ...collector.env, ...SOON } : {} });
    const { iii, enqueue, listen } = connect(engine);
    const raw = await connectRaw(engine);
    raw.send({ type: "registerfunction", id: "ship" });
    listen("state", "changed", { scope: "s" }, () => enqueue("default", "ship", {}));
    const trace = { traceparent: `00-${TRACE_ID}-${"cd".repeat(8)}-01`, tracestate: "vendor=7,other=x" };
    await iii.trigger({ function_id: "state::set", payload: { scope: "s", key: "k", value: 1 }, ...trace });
    expect(JSON.parse(await raw.serve("ship")).tracestate).toBe(trace.tracestate);
    await engine.terminate();
    expect(collector.spans().map(({ traceState }) => traceState)).toEqual(
      Array(tracing === "on" ? 4 : 0).fill(trace.tracestate),
    );
  },
);

test("a run's steps are spans with its id, and are counted", async () => {
  const collector = await startCollector();
  const engine = await engineForTest({ env: { ...collector.env, ...SOON } });
  const { iii } = connect(engine);
  const fulfil = defineWorkflow("fulfil");
  iii.handle(fulfil, (_, run) => run.sleep("nap", 1).then(() => run.step("charge", () => "private-value")));
  await (await iii.start(fulfil, undefined, { id: "order-7" })).result();

  for (const leaf of ["sleep nap", "step charge", "process fulfil::activation"]) {
    await expect.poll(() => collector.ancestry(leaf)).toEqual(["call workflow::start", leaf]);
    expect(JSON.stringify(collector.spans().find(({ name }) => name === leaf))).toContain("order-7");
  }
  expect(JSON.stringify(collector.spans())).not.toMatch(/private-|workflow::commit/);
  const metrics = await (await fetch(`http://127.0.0.1:${engine.port}/metrics`)).text();
  expect(metrics).toContain('iii_workflow_runs_total{workflow="fulfil",event="done"} 1');
  expect(metrics).toContain('iii_workflow_steps_total{workflow="fulfil"} 2');
});
