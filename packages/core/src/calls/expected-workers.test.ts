import { expect, onTestFinished, test, vi } from "vitest";
import { EngineBuilder } from "../builder/builder.ts";
import { silentLogger } from "../observe/logger.ts";

async function engineWithStillTime() {
  const engine = await new EngineBuilder({ log: silentLogger }).build();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => vi.useRealTimers() && engine.shutdown());
  return engine;
}

const NOT_FOUND = { code: "function_not_found" };

test("only an expected function is waited for, and only for 5 s", async () => {
  const engine = await engineWithStillTime();
  engine.expectedWorkers.expect(["moving", "gone"]);
  const [moving, gone] = [engine.call("moving"), engine.call("gone").catch((error) => error)];
  await expect(engine.call("typo")).rejects.toMatchObject(NOT_FOUND);

  await vi.advanceTimersByTimeAsync(4900);
  engine.registerFunction("moving", () => "arrived");
  expect(await moving).toBe("arrived");
  await vi.advanceTimersByTimeAsync(200);
  expect(await gone).toMatchObject(NOT_FOUND);
  await expect(engine.call("gone")).rejects.toMatchObject(NOT_FOUND);
});
