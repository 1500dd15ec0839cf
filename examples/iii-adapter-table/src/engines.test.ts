import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { iii, project } from "../../../packages/engine-cli/test-support/project.ts";
import { runFolder } from "../../../test-support/example-engine.ts";

const INCREMENT = [{ type: "increment", path: "", by: 1 }];

function configOn(adapter) {
  const imports = [new URL("../dist/index.js", import.meta.url).pathname];
  const queue = { name: "iii-queue", config: { adapter: "memory" } };
  return JSON.stringify({
    imports,
    workers: [{ name: "iii-state", config: { adapter } }, queue, { name: "iii-cron" }],
  });
}

const table = (path) => ({ name: "table", config: { path, lease_ms: 3000 } });
const start = (folder) => runFolder(pathToFileURL(folder));
const valuesOf = (events) => events.map((event) => event.new_value);

async function watch(engine, handler?) {
  const events = engine.record("watch", handler);
  engine.bind("state", "watch", { scope: "s" });
  // A write waits for the registrations before it.
  await engine.set("other", "k", 1);
  return events;
}

it("gives one event for each write of two engines, in order, and shows no scope of its own", async () => {
  const folder = project({ "config.yaml": configOn(table("state.db")) });
  const engines = [await start(folder), await start(folder)];
  const events = await watch(engines[0]);
  await Promise.all(
    engines.map(async ({ call }) => {
      for (let count = 0; count < 40; count++) await call("state::update", { scope: "s", key: "k", ops: INCREMENT });
    }),
  );
  await expect.poll(() => valuesOf(events)).toEqual(Array.from({ length: 80 }, (_, index) => index + 1));
  expect(await engines[1].call("state::list_groups", {})).toEqual({ groups: ["other", "s"] });
});

it("makes one job of each tick on two engines, and runs the jobs of a transaction", async () => {
  const folder = project({ "config.yaml": configOn(table("state.db")) });
  const engines = [await start(folder), await start(folder)];
  const ticks = [];
  const welcomed = [];
  for (const engine of engines) {
    engine.record("tick", ({ scheduled_time }) => void ticks.push(scheduled_time));
    engine.record("welcome", (name) => void welcomed.push(name));
    engine.bind("cron", "tick", { expression: "* * * * * *" });
  }
  const signUp = ({ call }) =>
    call("state::transaction", {
      checks: [{ scope: "users", key: "ada", version: null }],
      writes: [{ type: "set", scope: "users", key: "ada", value: 1 }],
      enqueue: [{ queue: "default", function_id: "welcome", data: "ada" }],
    });
  const results = await Promise.allSettled(engines.map(signUp));
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect.poll(() => ticks.length).toBeGreaterThanOrEqual(3);
  expect(new Set(ticks).size).toBe(ticks.length);
  await expect.poll(() => welcomed).toEqual(["ada"]);
});

it("keeps running and waiting events through a crash", async () => {
  const folder = project({ "config.yaml": configOn(table("state.db")) });
  const doomed = await start(folder);
  const begun = await watch(doomed, () => new Promise(() => {}));
  for (const value of [1, 2, 3]) await doomed.set("s", "k", value);
  await expect.poll(() => valuesOf(begun)).toEqual([1]);
  await doomed.end("SIGKILL");
  const events = await watch(await start(folder));
  await expect.poll(() => valuesOf(events)).toEqual([1, 2, 3]);
});

it("is migrated from and to with its waiting events", async () => {
  const configs = {
    "config.yaml": configOn(table("old.db")),
    "file.yaml": configOn("file"),
    "new.yaml": configOn(table("new.db")),
  };
  const folder = project(configs);
  const old = await start(folder);
  await watch(old);
  await old.iii.shutdown();
  const writer = await start(folder);
  await old.end("SIGTERM");
  for (const value of [1, 2, 3]) await writer.set("s", "k", value);
  await writer.end("SIGTERM");
  for (const [from, to] of [
    ["config.yaml", "file.yaml"],
    ["file.yaml", "new.yaml"],
  ]) {
    expect(await iii(["migrate", "--from", from, "--to", to], { cwd: folder }).ended).toMatchObject({ code: 0 });
  }
  writeFileSync(join(folder, "config.yaml"), configs["new.yaml"]);
  const engine = await start(folder);
  expect(await engine.get("s", "k")).toBe(3);
  const events = await watch(engine);
  await expect.poll(() => valuesOf(events)).toEqual([1, 2, 3]);
});
