import { setTimeout as sleep } from "node:timers/promises";
import { defineFunction } from "@iii-ts/sdk";
import { expect, test } from "vitest";
import { testEngine } from "../../../test-support/test-engine.ts";

test("a handler that outlasts the patience fails with an error that names the option", async () => {
  const { iii, clock } = await testEngine({ patienceMs: 10 });
  iii.registerFunction("slow", (_payload, _metadata, { signal }) => sleep(60_000, undefined, { signal }));
  const job = await iii.enqueue(defineFunction("slow"), undefined, { keep_result: true });
  await clock.advance("1h");
  await expect(job.result()).rejects.toThrow(/timeout_ms.*patienceMs \(10\)/);
});
