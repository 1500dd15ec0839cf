import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { iii, project } from "../../../packages/engine-cli/test-support/project.ts";
import { runFolder } from "../../../test-support/example-engine.ts";
import { hasNats, startNats } from "../../../test-support/nats.ts";

function folderWith(config) {
  const imports = [new URL("../dist/index.js", import.meta.url).pathname];
  const workers = [{ name: "iii-queue", config: { adapter: { name: "nats", config } } }];
  return project({ "config.yaml": JSON.stringify({ imports, workers }) });
}

it("has no default server", async () => {
  const { code, stderr } = await iii(["config", "check"], { cwd: folderWith({}) }).ended;
  expect(code).not.toBe(0);
  expect(stderr).toContain("url");
});

describe.skipIf(!hasNats)("engines on one server", () => {
  let nats;
  beforeAll(async () => {
    nats = await startNats();
  });
  afterAll(() => nats.stop());

  const start = (stream) => runFolder(pathToFileURL(folderWith({ url: nats.url, stream, lease_ms: 3000 })));

  it("run each job and message once, on the engine that has the worker", async () => {
    const [producer, consumer] = await Promise.all([start("apart"), start("apart")]);
    await producer.prints(/power loss can lose jobs/);
    const shipped = consumer.record("ship");
    const heard = consumer.record("hear");
    consumer.bind("durable:subscriber", "hear", { topic: "news" });
    // A publish waits for the registrations before it.
    await consumer.publish("other", null);
    const numbers = Array.from({ length: 50 }, (_, index) => index);
    for (const number of numbers) await producer.enqueue("orders", "ship", number);
    await producer.publish("news", "hello");
    await expect.poll(() => shipped.toSorted((left, right) => left - right)).toEqual(numbers);
    await expect.poll(() => heard).toEqual(["hello"]);
  });

  it("take over a job from one that is killed while running it", async () => {
    const [doomed, survivor] = await Promise.all([start("killed"), start("killed")]);
    const begun = doomed.record("ship", () => new Promise(() => {}));
    await survivor.enqueue("orders", "ship", "parcel");
    await expect.poll(() => begun).toEqual(["parcel"]);
    const shipped = survivor.record("ship");
    await doomed.end("SIGKILL");
    await expect.poll(() => shipped).toEqual(["parcel"]);
  });

  it("lose no acknowledged job when the server is killed", async () => {
    const engine = await start("restarted");
    for (const name of ["a", "b", "c"]) await engine.enqueue("orders", "ship", name);
    await nats.restart();
    const shipped = engine.record("ship");
    await expect.poll(() => shipped.toSorted()).toEqual(["a", "b", "c"]);
  });
});
