import "@iii-ts/workflow-worker";
import { join } from "node:path";
import { defineWorkflow, registerWorker } from "@iii-ts/sdk";
import { expect, test } from "vitest";
import { deployment, migrate, onFile, stateOn } from "../../../test-support/deployments.ts";
import { run } from "../../../test-support/in-process.ts";
import { project } from "../../../test-support/project.ts";

const on = (state) => deployment(state, { name: "iii-workflow" }, { name: "iii-worker-manager", config: { port: 0 } });
const flows = [defineWorkflow("plain"), defineWorkflow("tagged", { tag: "shop" })];

async function withWorker(engine, work) {
  const iii = registerWorker(engine.addresses[0]);
  for (const flow of flows) {
    iii.handle(flow, async (_, run) => [
      await run.step("first", () => engine.addresses[0]),
      ...(await Promise.all([run.waitFor("go"), run.waitUntil("open", { name: "doors" }, "front", Boolean)])),
    ]);
  }
  await work(iii);
  await iii.shutdown();
  return engine.addresses[0];
}

test("open runs go on after a backup, a restore and a migration into shards", async () => {
  const [from, restored, to] = [on(stateOn(onFile())), on(stateOn(onFile())), on(stateOn(onFile(), { shards: 4 }))];
  const first = await from.during((engine) =>
    withWorker(engine, async (iii) => {
      for (const flow of flows) {
        const handle = await iii.start(flow, undefined, { id: "1" });
        await expect.poll(async () => (await handle.get()).status).toBe("waiting");
      }
    }),
  );
  const backup = join(project(), "backup");
  expect(await run(["backup", backup, "--stopped", "--config", from.config])).toMatchObject({ code: 0 });
  expect(await run(["restore", backup, "--config", restored.config])).toMatchObject({ code: 0 });
  expect(await migrate(restored, to)).toMatchObject({ code: 0 });
  await withWorker(await to.start(), async (iii) => {
    await iii.scope("doors").set("front", "open");
    for (const flow of flows) {
      await iii.run(flow, "1").signal("go", "signal");
      expect(await iii.run(flow, "1").result()).toEqual([first, "signal", "open"]);
    }
  });
});
