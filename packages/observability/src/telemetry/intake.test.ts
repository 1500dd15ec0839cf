import { once } from "node:events";
import { systemClock } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { expect, test } from "vitest";
import { engineWith } from "../../../../test-support/embedded-engine.ts";
import { rawClient } from "../../../worker-manager/test-support/raw-client.ts";

const TRACE_ID = "ab".repeat(16);
const SPAN_ID = "cd".repeat(8);

const text = (stringValue) => ({ stringValue });
const resource = { attributes: [{ key: "service.name", value: text("billing") }] };
const logs = (...logRecords) => `LOGS${JSON.stringify({ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] })}`;
const spans = (...list) => `OTLP${JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: list }] }] })}`;
const SPAN = { traceId: TRACE_ID, spanId: SPAN_ID, name: "n", startTimeUnixNano: "1", endTimeUnixNano: 2 };

async function connect(path) {
  const lines = [];
  const forwarded = [];
  const time = { now: Date.now() };
  const writer = (level) => [level, (fields, msg) => lines.push({ level, msg, ...fields })];
  const engine = await engineWith(
    { "iii-worker-manager": { port: 0, token: "hush", handshake_timeout_ms: 60_000 } },
    {
      log: Object.fromEntries(["debug", "info", "warn", "error"].map(writer)),
      tracer: { forward: (batch) => forwarded.push(batch) },
      clock: { ...systemClock, now: () => time.now },
    },
  );
  const { socket } = await rawClient(engine.addresses[0] + path);
  /** Resolves once the engine has read the frames. */
  async function send(...frames) {
    for (const frame of frames) socket.send(Buffer.from(frame));
    socket.ping();
    await once(socket, "pong");
  }
  return { lines, forwarded, time, send };
}

test.each(["/otel?token=hush", "/?token=hush"])("a record on %s is logged as data", async (path) => {
  const { lines, send } = await connect(path);
  const order = { kvlistValue: { values: [{ key: "ids", value: { arrayValue: { values: [{ intValue: "7" }] } } }] } };
  const attributes = [
    { key: "log.data", value: order },
    { key: "level", value: text("fatal") },
  ];
  await send(logs({ severityNumber: 13, body: text("a\nb"), attributes, traceId: TRACE_ID, spanId: SPAN_ID }));
  expect(lines).toEqual([
    {
      level: "warn",
      msg: "A worker logged",
      text: "a\nb",
      data: { ids: [7] },
      attributes: { level: "fatal" },
      service_name: "billing",
      trace_id: TRACE_ID,
      span_id: SPAN_ID,
    },
  ]);
});

test("every severity has a level", async () => {
  const { lines, send } = await connect("/otel?token=hush");
  await send(logs(...[undefined, 1, 8, 9, 12, 16, 17, 24].map((severityNumber) => ({ severityNumber }))));
  expect(lines.map(({ level }) => level).join()).toBe("info,debug,debug,info,info,warn,error,error");
});

test("without the token nothing reaches the log or the tracer", async () => {
  const { lines, forwarded, send } = await connect("/otel");
  await send(logs({ severityNumber: 17, body: text("hello") }), spans(SPAN), "LOGS{");
  expect([lines, forwarded]).toEqual([[], []]);
});

test("long, wide and deep values are cut", async () => {
  const { lines, forwarded, send } = await connect("/otel?token=hush");
  const long = text("x".repeat(MIB));
  const wide = { arrayValue: { values: Array(50_000).fill({ intValue: 1 }) } };
  const deep = Array.from({ length: 500 }).reduce((inner) => ({ arrayValue: { values: [inner] } }), text("core"));
  await send(logs({ body: long }, { body: wide }, { body: deep }));
  await send(spans({ ...SPAN, attributes: [{ key: "payload", value: long }] }));
  expect(lines.map((line) => [line.truncated, JSON.stringify(line).length < 17_000])).toEqual(
    Array(3).fill([true, true]),
  );
  expect(forwarded[0].spans[0].attributes.payload.length).toBeLessThan(33_000);
});

test("a flood is cut with one warning, spares other levels, and is forgotten a second later", async () => {
  const { lines, time, send } = await connect("/otel?token=hush");
  await send(logs(...Array(1500).fill({ severityNumber: 9 })), logs({ severityNumber: 9 }, { severityNumber: 17 }));
  time.now += 1000;
  await send(logs({ severityNumber: 9 }));
  expect(lines.slice(999).map(({ level }) => level)).toEqual(["info", "warn", "error", "info"]);
});

test("a bad frame is dropped with a warning, and the socket lives on", async () => {
  const { lines, forwarded, send } = await connect("/otel?token=hush");
  await send("LOGS{", "LOGSnull", spans({ ...SPAN, traceId: "no" }), logs({ body: text("x".repeat(8 * MIB)) }), "?");
  await send(spans(SPAN));
  expect(lines.map(({ msg }) => msg)).toEqual([expect.stringMatching(/not OTLP/), expect.stringMatching(/its size/)]);
  expect(forwarded).toMatchObject([
    { resource: { "service.name": "billing" }, spans: [{ startedAt: 1n, endedAt: 2n }] },
  ]);
});
