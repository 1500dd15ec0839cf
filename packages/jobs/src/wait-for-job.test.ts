import { expect, it } from "vitest";
import { engineWith, enqueue } from "../../../test-support/embedded-engine.ts";
import { rawWorker } from "../../../test-support/raw-worker.ts";
import { hang } from "../../../test-support/test-engine.ts";

/** Gives the set of the watches that are open. */
function watchesOf({ control }) {
  const open = new Set();
  const { watch } = control;
  control.watch = (inbox, id, listener) => {
    const unwatch = watch(inbox, id, listener);
    open.add(unwatch);
    return () => open.delete(unwatch) && unwatch();
  };
  return open;
}

const call = (function_id, data, n = 0) => ({ type: "invokefunction", invocation_id: `${n}`, function_id, data });

it("ends the awaits of a client that leaves, also those that it had only sent, and no others", async () => {
  const engine = await engineWith({ "iii-queue": { adapter: "memory" } });
  const watches = watchesOf(engine.backends[0].adapter);
  const { messageReceiptId: message_id } = await enqueue(engine, "work", "absent", {}, { keep_result: 3_600_000 });
  const request = { queue: "work", message_id, timeout_ms: 3_600_000 };
  const [leaves, stays] = [rawWorker(engine), rawWorker(engine)];
  stays.send(call("iii::queue::await_job", request));
  for (let n = 0; n < 500; n++) leaves.send(call("iii::queue::await_job", request, n));
  await expect.poll(() => watches.size).toBe(501);
  for (let n = 500; n < 1000; n++) leaves.send(call("iii::queue::await_job", request, n));
  leaves.session.closed(false);
  await expect.poll(() => engine.local.load).toBe(1);
  await expect.poll(() => engine.sessions.size).toBe(1);
  await expect.poll(() => watches.size).toBe(1);
  stays.session.closed(true);
});

it("ends the wait for a sync trigger when the writer leaves", async () => {
  const engine = await engineWith({ "iii-state": { adapter: "memory" } });
  const watches = watchesOf(engine.backends[0].adapter.transactional.outbox);
  engine.registerFunction("slow", hang);
  await engine.registerTrigger({ type: "state", function_id: "slow", config: { scope: "s", sync: true } });
  const writer = rawWorker(engine);
  writer.send(call("state::set", { scope: "s", key: "k", value: 1 }));
  await expect.poll(() => watches.size).toBe(1);
  writer.session.closed(false);
  await new Promise(setImmediate);
  expect(watches.size).toBe(0);
});
