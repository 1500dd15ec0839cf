import { deferred } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { testEngine } from "../../../../test-support/test-engine.ts";

const at = { scope: "s", key: "k" };

test.each([
  ["state::set", { ...at, value: "written" }],
  ["state::transaction", { writes: [{ type: "set", ...at, value: "written" }], publish: [{ topic: "t", data: 1 }] }],
])("%s waits for its own connection's subscription, and other connections do not", async (function_id, payload) => {
  const { engine, bind, call, get, worker, settle } = await testEngine();
  const { adapter } = engine.backends.find(({ kind }) => kind === "queue");
  const [subscribe, slowness] = [adapter.subscribe.bind(adapter), deferred()];
  adapter.subscribe = (...request) => slowness.promise.then(() => subscribe(...request));

  bind("durable:subscriber", "heard", { topic: "t" });
  void call(function_id, payload);
  const readBehindIt = get("s", "k");
  await settle();
  expect(await worker().set("s", "k", "first")).toMatchObject({ old_value: null });
  slowness.resolve();
  expect(await readBehindIt).toBe("written");
});
