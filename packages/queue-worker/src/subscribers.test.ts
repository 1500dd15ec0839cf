import { expect, test } from "vitest";
import { testEngine } from "../../../test-support/test-engine.ts";

/** Starts a worker that subscribes the function `read` to the messages with this remainder, or to all. */
async function start(t, remainder) {
  const worker = t.worker();
  const messages = worker.record("read");
  const condition_function_id = remainder === undefined ? undefined : `leaves${remainder}`;
  if (condition_function_id) worker.record(condition_function_id, (n) => n % 3 === remainder);
  const trigger = worker.bind("durable:subscriber", "read", { topic: "news", condition_function_id });
  await t.settle();
  const stop = () => worker.iii.shutdown();
  const unregister = () => {
    trigger.unregister();
    return stop();
  };
  return { messages, stop, unregister };
}

async function publish(t, ...messages) {
  for (const message of messages) await t.publish("news", message);
  await t.settle();
}

test("a message goes from one absent subscriber to the next until a condition takes it", async () => {
  const t = await testEngine();
  for (const remainder of [0, 1]) await (await start(t, remainder)).stop();
  const present = await start(t, 2);
  await publish(t, 3, 4, 5);
  const back = [await start(t, 0), await start(t, 1)];
  expect([...back, present].map(({ messages }) => messages)).toEqual([[3], [4], [5]]);
  expect(await t.call("engine::queue::list_topics")).toContainEqual(
    expect.objectContaining({ name: "news", subscriber_count: 1 }),
  );
});

test("a shared subscription collects until its last trigger is unregistered", async () => {
  const t = await testEngine();
  const first = await start(t);
  await (await start(t, 1)).stop();
  await first.unregister();
  await publish(t, 1, 2);
  const second = await start(t, 1);
  await second.unregister();
  await publish(t, 4);
  expect([second.messages, (await start(t)).messages]).toEqual([[1], []]);
});

test("triggers that share a subscription after earlier ones have ended miss nothing", async () => {
  const t = await testEngine();
  for (const earlier of [await start(t), await start(t, 0)]) await earlier.unregister();
  await t.settle();
  const later = [await start(t, 1), await start(t, 2)];
  await later[0].stop();
  await publish(t, 1, 2);
  expect([(await start(t, 1)).messages, later[1].messages]).toEqual([[1], [2]]);
});
