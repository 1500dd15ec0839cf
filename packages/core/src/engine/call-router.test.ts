import { CALL_ROUTER } from "@iii-ts/core/worker";
import "@iii-ts/adapter-memory";
import { registerWorker } from "@iii-ts/core";
import { expect, test } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";

const WORKERS = { "iii-state": { adapter: "memory" }, "iii-queue": { adapter: "memory" } };
let far;

// It stands for a link to another engine, whose own process is the peer.
registerWorker({
  name: "link",
  create(engine) {
    engine.services.provide(CALL_ROUTER, { peerFor: (id) => far.functions.choose(id) });
    return { stop: far.functions.changes.add(() => engine.functions.changed()) };
  },
});

async function linked() {
  far = await engineWith({});
  return engineWith({ ...WORKERS, link: {} });
}

test("a router carries calls and void calls, but only those that nobody here can take", async () => {
  const near = await linked();
  const seen = recorded(far, "double", (number) => number * 2);
  expect(await near.call("double", 1)).toBe(2);
  await near.call("double", 2, { action: { type: "void" } });
  near.registerFunction("double", () => "near");
  expect(await near.call("double", 3)).toBe("near");
  expect(seen).toEqual([1, 2]);
  await expect(near.call("nowhere")).rejects.toMatchObject({ code: "function_not_found" });
});

test("a job is not claimed for a function that only the router reaches", async () => {
  const near = await linked();
  const [ranFar, markers] = [recorded(far, "work"), recorded(near, "marker")];
  await enqueue(near, "q", "work", 1);
  await enqueue(near, "q", "marker", 2);
  await expect.poll(() => markers).toEqual([2]);
  const ranNear = recorded(near, "work");
  await expect.poll(() => ranNear).toEqual([1]);
  expect(ranFar).toEqual([]);
});

test("events wait for a condition, and run once the router reaches it", async () => {
  const near = await linked();
  const events = recorded(near, "on-change");
  const config = { scope: "s", condition_function_id: "is-even" };
  await near.registerTrigger({ type: "state", function_id: "on-change", config });
  for (const value of [1, 2, 3, 4]) await near.call("state::set", { scope: "s", key: "k", value });
  far.registerFunction("is-even", (event) => event.new_value % 2 === 0);
  await expect.poll(() => events.map((event) => event.new_value)).toEqual([2, 4]);
});
