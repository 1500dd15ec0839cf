import { silentLogger } from "@iii-ts/core";
import { expect, test } from "vitest";
import { engineWith, recorded } from "../../../test-support/embedded-engine.ts";
import { deployment, onFile, queuesOn, set, stateOn } from "../../engine-cli/test-support/deployments.ts";

const CRON = { name: "iii-cron" };
const once = (engine) =>
  engine.call("state::transaction", { idempotency_key: "once", enqueue: [{ queue: "q", function_id: "run" }] });
const schedule = (engine) =>
  engine.registerTrigger({ type: "cron", function_id: "tick", config: { expression: "0 0 1 1 *" } });
const schedulesOf = async (engine) =>
  (await engine.call("engine::queue::overview", {})).inboxes.filter(({ kind }) => kind === "cron");

test.each([
  [
    "a file that is listed after memory",
    (file) => [stateOn("memory", { scopes: ["cache"] }), stateOn(file)],
    (file) => [stateOn("memory", { scopes: ["cache"] }), stateOn(file)],
  ],
  [
    "the file that an earlier config had first",
    (file) => [stateOn(file)],
    (file) => [stateOn(onFile(), { scopes: ["new"] }), stateOn(file)],
  ],
])("schedules and the records of transactions without writes are in %s", async (_name, before, after) => {
  const [file, queues] = [onFile(), queuesOn("memory")];
  await deployment(...before(file), queues, CRON).during((engine) => Promise.all([once(engine), schedule(engine)]));
  const engine = await deployment(...after(file), queues, CRON).start();
  expect(await once(engine)).toMatchObject({ replayed: true });
  expect(await schedulesOf(engine)).toMatchObject([{ function_id: "tick", collecting: true }]);
});

test("an idempotency record is found in an entry that no longer keeps new ones", async () => {
  const [file, queues] = [onFile(), queuesOn("memory")];
  await deployment(stateOn(file), queues).during(once);
  const engine = await deployment(stateOn(onFile(), { scopes: ["new"] }), stateOn(file), queues).start();
  expect(await once(engine)).toMatchObject({ replayed: true });
});

test("a start warns of an entry that has been removed", async () => {
  const [stays, goes] = [onFile(), onFile()];
  await deployment(stateOn(stays), stateOn(goes, { scopes: ["users"] })).during((engine) =>
    set(engine, "users", "k", 1),
  );
  const warnings = [];
  await engineWith(
    { "iii-state": { adapter: stays } },
    { log: { ...silentLogger, warn: (fields) => warnings.push(fields) } },
  );
  expect(warnings).toEqual([{ backend: expect.stringContaining(goes.config.file_path) }]);
});

test("triggers whose workers are away collect from an entry that has been added", async () => {
  const file = onFile();
  const watch = (engine) =>
    Promise.all([
      engine.registerTrigger({ type: "state", function_id: "all" }),
      engine.registerTrigger({ type: "state", function_id: "one", config: { scope: "new" } }),
    ]);
  await deployment(stateOn(file)).during(watch);
  const engine = await deployment(stateOn(file), stateOn(onFile(), { scopes: ["new"] })).start();
  await set(engine, "new", "k", 1);
  const events = [recorded(engine, "all"), recorded(engine, "one")];
  await watch(engine);
  await expect.poll(() => events).toMatchObject([[{ key: "k" }], [{ key: "k" }]]);
});
