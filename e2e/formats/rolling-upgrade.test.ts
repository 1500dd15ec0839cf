import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { LOAD_QUEUES, startLoad } from "../support/load.ts";
import { engineForTest, nodeForTest } from "../support/processes.ts";
import { atOnce } from "../support/steps.ts";
import { configOn, DEPLOYMENTS, startBackends } from "./fixtures.ts";

async function releasedEngines(name, count) {
  const { state, queue, stop } = await startBackends(name);
  onTestFinished(stop);
  const config = configOn(state, queue, LOAD_QUEUES);
  const bin = await releasedBin();
  return atOnce(count, () => engineForTest({ bin, config }));
}

describe.runIf(hasReleased)("an upgrade under load, and its rollback, lose nothing and keep the order", () => {
  for (const [name, isAvailable] of Object.entries(DEPLOYMENTS)) {
    test.runIf(isAvailable)(
      `on ${name}`,
      async () => {
        const engines = await releasedEngines(name, name === "file" ? 1 : 2);
        const load = await startLoad(engines);
        for (const bin of [BIN, await releasedBin()]) {
          for (const engine of engines) {
            await load.flows();
            expect(await engine.terminate()).toMatchObject({ code: 0 });
            engine.bin = bin;
            await engine.start();
            await load.servedBy(engine);
          }
        }
        await load.flows();
        await load.finish();
        expect(load.repeats()).toEqual([]);
      },
      120_000,
    );
  }
});

test.runIf(hasReleased)("a folder that one version has open is refused by the other", async () => {
  const bins = [await releasedBin(), BIN];
  for (const [first, second] of [bins, bins.toReversed()]) {
    const { folder } = await engineForTest({ bin: first, config: configOn("file") });
    const { code, stderr } = await nodeForTest([second], { cwd: folder, env: { III_PORT: "0" } }).ended;
    expect(code).not.toBe(0);
    expect(stderr).toContain("in use by another engine");
  }
});
