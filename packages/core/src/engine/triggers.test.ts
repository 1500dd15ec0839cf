import { expect, test } from "vitest";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { fail, testEngine } from "../../../../test-support/test-engine.ts";

function provide({ iii }, refuses = () => false) {
  const bound = [];
  iii.registerTriggerType(
    { id: "webhook", description: "" },
    {
      registerTrigger: ({ function_id, config }) => void (refuses(config) ? fail("bad path") : bound.push(function_id)),
      unregisterTrigger: ({ function_id }) => void bound.splice(bound.indexOf(function_id), 1),
    },
  );
  return bound;
}

test("a trigger waits for its type, follows the latest provider, and goes with its worker", async () => {
  const { worker, settle, crash } = await testEngine();
  const subscriber = worker();
  subscriber.bind("webhook", "f", {});
  await settle();
  const first = provide(worker());
  await settle();
  expect(first).toEqual(["f"]);
  const newer = worker();
  const second = provide(newer);
  await settle();
  expect([first, second]).toEqual([[], ["f"]]);
  crash(newer.iii);
  await settle();
  expect(first).toEqual(["f"]);
  crash(subscriber.iii);
  await settle();
  expect(first).toEqual([]);
});

test("a provider's refusal reaches the subscriber, and removes the trigger", async () => {
  const t = await testEngine();
  provide(t, ({ path }) => !path);
  t.bind("webhook", "f", {});
  await t.settle();
  expect(t.errors).toMatchObject([{ code: "trigger_registration_failed", message: expect.stringMatching(/bad path/) }]);
  expect(await t.call("engine::registered-triggers::list")).toEqual({ registered_triggers: [] });
});

test("a trigger replayed beside a half-open socket is bound once, and outlasts that socket", async () => {
  const t = await testEngine();
  const bound = provide(t);
  await t.settle();
  const [stale, fresh] = [rawWorker(t.engine), rawWorker(t.engine)];
  for (const { send } of [stale, fresh])
    send({ type: "registertrigger", id: "same", trigger_type: "webhook", function_id: "f", config: {} });
  stale.session.closed(false);
  await t.settle();
  expect(bound).toEqual(["f"]);
  fresh.send({ type: "unregistertrigger", id: "same" });
  await t.settle();
  expect(bound).toEqual([]);
});
