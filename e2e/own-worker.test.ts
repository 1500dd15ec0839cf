import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { registerWorker } from "@iii-ts/sdk";
import { expect, onTestFinished, test } from "vitest";
import { addressOf, BIN } from "../test-support/engine-process.mjs";
import { folderForTest, nodeForTest, pathOf } from "./support/processes.ts";

const TIMERS = "reminder:reminders::ring";
const PAGE = readFileSync(pathOf("../docs/writing-a-worker.md"), "utf8");

/** A project with the files of the manual's page. */
function project() {
  const cwd = folderForTest();
  symlinkSync(pathOf("node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  for (const [, text, name] of PAGE.matchAll(/^```\w+\n((?:\/\/|#) (\S+)\n.*?)^```/gms)) {
    writeFileSync(join(cwd, name), text);
  }
  const spawn = (...args) => nodeForTest([BIN, ...args], { cwd, env: { III_PORT: "0" } });
  async function iii(...args) {
    const result = await spawn(...args).ended;
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  /** Runs an engine for the length of `work`, and then kills it. */
  async function during(config, work) {
    const engine = spawn("--config", config);
    const { url } = await addressOf(engine);
    const client = registerWorker(url);
    onTestFinished(() => client.shutdown());
    await work({ url, client, call: (function_id, payload = {}) => client.trigger({ function_id, payload }) });
    await client.shutdown();
    engine.child.kill("SIGKILL");
    await engine.ended;
  }
  return { cwd, iii, during };
}

test("the manual's worker keeps its records and timers through a kill, a restore and two migrations", async () => {
  const { cwd, iii, during } = project();
  const timersIn = async (call) => (await call("engine::queue::overview")).inboxes.find(({ name }) => name === TIMERS);
  const intact = { kind: "reminder", function_id: "reminders::ring", paused: true, waiting: 2, delayed: 1 };

  await during("config.yaml", async ({ call }) => {
    await call("iii::queue::pause", { queue: TIMERS, kind: "reminder" });
    await call("reminders::set", { id: "tea", text: "replaced", at: 1 });
    await call("reminders::set", { id: "tea", text: "Tea is ready", at: 2 });
    await call("reminders::set", { id: "tax", text: "Pay", at: Date.now() + 86_400_000 });
  });

  await during("config.yaml", async ({ url, call }) => {
    expect(await timersIn(call)).toMatchObject(intact);
    expect((await iii("queue", "list", "--url", url)).stdout).toMatch(/reminder:reminders::ring +reminder /);
    const metrics = await (await fetch(`${url.replace("ws", "http")}/metrics`)).text();
    expect(metrics).toMatch(/^iii_queue_depth\{kind="reminder",.*status="delayed"\} 1$/m);
    await iii("backup", "saved", "--url", url);
  });
  rmSync(join(cwd, "data"), { recursive: true });
  await iii("restore", "saved");

  const on = (file_path) => ({ adapter: { name: "file", config: { file_path } } });
  const write = (name, imports, ...workers) => writeFileSync(join(cwd, name), JSON.stringify({ imports, workers }));
  const stores = (path) => ["iii-state", "iii-queue"].map((name) => ({ name, config: on(path) }));
  const cache = { name: "iii-state", config: { adapter: "memory", scopes: ["cache"] } };
  write("without.yaml", [], ...stores("second"));
  write("back.yaml", ["./reminders.js"], { name: "acme::Reminders" }, cache, ...stores("third"));
  expect((await iii("migrate", "--from", "config.yaml", "--to", "without.yaml")).stderr).toContain("__iii__/reminders");
  expect((await iii("migrate", "--from", "without.yaml", "--to", "back.yaml")).stderr).toBe("");

  await during("back.yaml", async ({ client, call }) => {
    const notified = [];
    client.registerFunction("notify", async (reminder) => void notified.push(reminder));
    expect(await timersIn(call)).toMatchObject(intact);
    await call("iii::queue::resume", { queue: TIMERS });
    await expect
      .poll(() => timersIn(call))
      .toMatchObject({ waiting: 0, running: 0, delayed: 1, attempts: { done: 2 } });
    await expect.poll(() => notified).toEqual([{ id: "tea", text: "Tea is ready" }]);
  });
});
