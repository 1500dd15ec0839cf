import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@iii-ts/core";
import { expect, test } from "vitest";
import { engineWith, recorded } from "../../../../test-support/embedded-engine.ts";
import "../../../../test-support/limited-adapters.ts";

test.each(["limited", "memory"])(
  "a shutdown delivers the events in %s state that it can, and counts the rest",
  async (adapter) => {
    const warnings = [];
    const log = { ...silentLogger, warn: (fields) => warnings.push(fields) };
    const engine = await engineWith({ "iii-state": { adapter } }, { log, shutdownTimeoutMs: 30_000 });
    const events = recorded(engine, "slow", () => sleep(2));
    for (const function_id of ["slow", "absent"]) await engine.registerTrigger({ type: "state", function_id });
    const values = Array.from({ length: 30 }, (_, value) => value);
    await Promise.all(values.map((value) => engine.call("state::set", { scope: "s", key: "k", value })));
    const stopped = engine.shutdown();
    engine.registerFunction("newcomer", () => {});
    await stopped;
    expect(events.map(({ new_value }) => new_value)).toEqual(values);
    expect(warnings).toEqual([{ adapter, undelivered: 30, dead_letters: 0 }]);
  },
);
