import { expect, it } from "vitest";
import { recorded } from "../../../../../test-support/embedded-engine.ts";
import { deployment, migrate, onFile, queuesOn, set, stateOn } from "../../../test-support/deployments.ts";

function onNewFiles() {
  const adapter = onFile();
  return deployment(stateOn(adapter), queuesOn(adapter, { topics: ["news"] }), queuesOn(onFile()));
}

async function hold(engine, state, subscriber) {
  engine.registerFunction("isEven", (n) => n % 2 === 0);
  const runs = [recorded(engine, "seen"), recorded(engine, "read")];
  await engine.registerTrigger({ type: "state", function_id: "seen", config: { scope: "s", ...state } });
  await engine.registerTrigger({
    type: "durable:subscriber",
    function_id: "read",
    config: { topic: "news", ...subscriber },
  });
  return () => [runs[0].map(({ new_value }) => new_value), runs[1]];
}

it("moves what is set aside for a trigger, with what keeps its order", async () => {
  const [source, target] = [onNewFiles(), onNewFiles()];
  const newer = [{ event_types: ["state:updated"] }, { condition_function_id: "isEven" }];
  await source.during((engine) => hold(engine));
  await source.during(async (engine) => {
    const runs = await hold(engine, ...newer);
    for (const [key, value] of Object.entries({ a: "a1", b: "b1", c: "c1" })) await set(engine, "s", key, value);
    await set(engine, "s", "c", "c2");
    for (const data of [1, 2]) await engine.call("iii::durable::publish", { topic: "news", data });
    await expect.poll(runs).toEqual([["c2"], [2]]);
  });
  expect(await migrate(source, target)).toMatchObject({ code: 0 });
  await target.during(async (engine) => {
    const runs = await hold(engine, ...newer);
    await set(engine, "s", "a", "a2");
    await expect.poll(runs).toEqual([["a2"], []]);
  });
  await expect.poll(await hold(await target.start())).toEqual([["b1"], [1]]);
});
