import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { connect, connectRaw } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { atOnce, range } from "../support/steps.ts";

const MIB = 1024 * 1024;
const SMALL_HEAP = { nodeArgs: ["--max-old-space-size=256"] };

test("many connections can each send large requests at once", async () => {
  const engine = await engineForTest(SMALL_HEAP);
  const clients = await atOnce(50, () => connectRaw(engine));
  const job = JSON.stringify("x".repeat(4 * MIB));
  engine.pause();
  const replies = clients.map(({ call }) => call("later", job, { type: "enqueue", queue: "q" }));
  engine.resume();
  const died = engine.run.ended.then(({ stderr }) => [stderr]);
  for (const reply of await Promise.race([Promise.all(replies), died])) expect(reply).toContain("messageReceiptId");
});

test("connections that read no replies leave the engine serving others", async () => {
  const engine = await engineForTest(SMALL_HEAP);
  const { set, get } = connect(engine, { invocationTimeoutMs: 10_000 });
  const value = "x".repeat(MIB);
  await set("s", "k", value);
  await atOnce(60, async () => {
    const socket = new WebSocket(engine.url).on("error", () => {});
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    socket.pause();
    const read = { type: "invokefunction", function_id: "state::get", data: { scope: "s", key: "k" } };
    for (const n of range(40)) socket.send(JSON.stringify({ ...read, invocation_id: `${n}` }));
  });
  for (const _ of range(20)) expect((await get("s", "k")) === value).toBe(true);
});

test("a worker on a slow link is not dropped while it reads a large job", async () => {
  const workers = [{ name: "iii-queue" }, { name: "iii-worker-manager", config: { max_silence_ms: 5000 } }];
  const engine = await engineForTest({ config: { workers } });
  const proxy = await startProxy(engine.port);
  onTestFinished(() => proxy.close());
  proxy.shape({ bytesPerSecond: 0.6 * MIB });
  const worker = await connectRaw({ url: `ws://127.0.0.1:${proxy.port}` });
  worker.send({ type: "registerfunction", id: "large" });
  await connect(engine).enqueue("q", "large", "é".repeat(2 * MIB));
  expect(JSON.parse(await worker.serve("large")).data).toHaveLength(2 * MIB);
  expect(await worker.call("engine::queue::topic_stats", '{"topic":"q"}')).toContain('"result"');
  expect(engine.run.output.stdout + engine.run.output.stderr).not.toContain("lost");
});
