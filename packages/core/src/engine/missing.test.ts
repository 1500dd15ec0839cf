import { expect, test } from "vitest";
import { engineWith } from "../../../../test-support/embedded-engine.ts";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { testEngine } from "../../../../test-support/test-engine.ts";

const entryFor = (name) => `Add "- name: ${name}" under "workers"`;

test.each([
  ["state::get", "iii-state"],
  ["iii::durable::publish", "iii-queue"],
  ["iii::queue::redrive", "iii-queue"],
  ["engine::queue::enqueue_batch", "iii-queue"],
])("calling %s without its worker names the entry to add", async (id, name) => {
  await expect((await engineWith({})).call(id, {})).rejects.toThrow(entryFor(name));
});

test("a job without a queue worker names the entry to add", async () => {
  const engine = await engineWith({ "iii-state": { adapter: "memory" } });
  const enqueue = [{ queue: "q", function_id: "f" }];
  await expect(engine.call("f", {}, { action: { type: "enqueue", queue: "q" } })).rejects.toThrow(
    entryFor("iii-queue"),
  );
  await expect(engine.call("state::transaction", { enqueue })).rejects.toThrow(entryFor("iii-queue"));
});

test("a misspelt built-in function is answered with the nearest", async () => {
  await expect((await testEngine()).call("state::getEntry", {})).rejects.toThrow("Did you mean state::get_entry?");
});

test.each([
  ["state", "iii-state"],
  ["durable:subscriber", "iii-queue"],
  ["cron", "iii-cron"],
])("a %s trigger without its worker is told at once which entry to add", async (trigger_type, name) => {
  const { send, framesOf } = rawWorker(await engineWith({}));
  send({ type: "registertrigger", id: "t", trigger_type, function_id: "f" });
  await expect.poll(() => framesOf("triggerregistrationresult")[0]?.error.message).toContain(entryFor(name));
});

test("only a trigger whose provider stays away for ten seconds is reported", async () => {
  const { iii, engine, bind, clock, errors, warnings } = await testEngine();
  bind("late", "f");
  bind("withdrawn", "f").unregister();
  bind("never", "f");
  await engine.registerTrigger({ type: "embedded", function_id: "f" });
  await clock.advance(9999);
  iii.registerTriggerType({ id: "late" }, { registerTrigger() {}, unregisterTrigger() {} });
  expect([errors, warnings]).toEqual([[], []]);
  await clock.advance(1);
  expect(errors).toMatchObject([{ code: "trigger_type_not_found", message: expect.stringContaining('"never"') }]);
  expect(warnings.map(({ trigger_type }) => trigger_type).sort()).toEqual(["embedded", "never"]);
});
