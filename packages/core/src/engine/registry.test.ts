import { createRequire } from "node:module";
import { openMemoryState } from "@iii-ts/adapter-memory";
import * as core from "@iii-ts/core";
import { findAdapter, findWorker } from "@iii-ts/core/worker";
import { queueWorker } from "@iii-ts/queue-worker";
import { describe, expect, it } from "vitest";
import { engineWith } from "../../../../test-support/embedded-engine.ts";

// The build is a second copy beside the source. Node loads it, so that it gets its own copy of the protocol too.
const require = createRequire(import.meta.url);
const other = { ...require("../../dist/index.js"), ...require("../../dist/worker.js") };
const startState = (adapter) => engineWith({ "iii-state": { adapter } });
const KEY = { scope: "s", key: "k" };

describe("with two copies of core", () => {
  it("each finds what the other registered", () => {
    expect(other.EngineError).not.toBe(core.EngineError);
    other.registerAdapter({ kind: "queue", name: "theirs", create: other.openMemoryQueue });
    core.registerWorker({ name: "ours", create: () => ({}) });
    expect(findAdapter("queue", "theirs").create).toBe(other.openMemoryQueue);
    expect(other.findWorker("ours")).toBe(findWorker("ours"));
  });

  it("a name registered through both names both packages", () => {
    const definition = { kind: "queue", name: "twice", create: core.openMemoryQueue };
    core.registerAdapter({ ...definition, package: "iii-adapter-one" });
    expect(() => other.registerAdapter({ ...definition, package: "iii-adapter-two" })).toThrow(
      'The queue adapter "twice" is registered by both iii-adapter-one and iii-adapter-two.',
    );
  });

  it("the other's errors keep their meaning", async () => {
    const set = () => Promise.reject(other.notApplied("The disk is full."));
    const create = (engine) => other.wrapAdapter(openMemoryState(engine), { set });
    other.registerAdapter({ kind: "state", name: "failing", create });
    const engine = await startState("failing");
    await expect(engine.call("state::set", { ...KEY, value: 1 })).rejects.toMatchObject({
      code: "SET_ERROR",
      reason: "NOT_APPLIED",
    });
  });

  it("the other's schemas and config errors keep their paths", async () => {
    other.registerAdapter({
      kind: "state",
      name: "picky",
      schema: other.settings({ size: other.integer(1) }),
      create: () => Promise.reject(new other.ConfigError(["size"], "Too big.")),
    });
    const path = ["workers", 0, "config", "adapter", "config", "size"];
    await expect(startState({ name: "picky", config: { size: 0 } })).rejects.toMatchObject({ path });
    await expect(startState({ name: "picky", config: { size: 9 } })).rejects.toMatchObject({
      path,
      problem: "Too big.",
    });
  });

  it("a wrapper around the other's adapter is not bypassed", async () => {
    const create = (engine) => {
      const { transactional, ...rest } = openMemoryState(engine);
      const rebuilt = Object.entries(transactional).map(([name, member]) => [name, member.bind?.(null) ?? member]);
      const inner = other.deriveStateAdapter({ ...rest, transactional: Object.fromEntries(rebuilt) });
      return { ...inner, set: (scope, key) => inner.set(scope, key, '"redacted"') };
    };
    core.registerAdapter({ kind: "state", name: "redacting", create });
    const engine = await startState("redacting");
    await engine.call("state::set", { ...KEY, value: "secret" });
    expect(await engine.call("state::get", KEY)).toBe("redacted");
  });
});

it("names the files of a clash when no package is given, and registers none of the loser's names", () => {
  const create = () => ({});
  core.registerWorker({ name: "first", create });
  expect(() => core.registerWorker({ name: "second", aliases: ["first"], create })).toThrow(
    /both \S+registry\.test\.ts and \S+registry\.test\.ts/,
  );
  expect(findWorker("second")).toBeUndefined();
});

it("takes a copy of a worker under another name, and leaves the original its aliases", () => {
  const renamed = { ...queueWorker, aliases: [...queueWorker.aliases], name: "my::Queue" };
  core.registerWorker(renamed);
  expect(findWorker("my::Queue").create).toBe(queueWorker.create);
  expect(findWorker("queue")).toBe(queueWorker);
  expect(() => core.registerWorker(renamed)).toThrow(/both \S+registry\.test\.ts/);
});
