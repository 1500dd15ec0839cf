import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { built, iii, project, startEngine } from "../../test-support/project.ts";

/** A project whose worker, in `phase`, prints the phase and waits for SIGUSR2. */
function pausingIn(phase, extra = "") {
  return project({
    "config.yaml": `imports: [./slow.mjs]\nworkers: [{ name: slow }]\n${extra}`,
    "slow.mjs": `import { registerWorker } from "${built("core")}";
      setInterval(() => {}, 1000);
      const pause = () => new Promise((resume) => { process.once("SIGUSR2", resume); console.log("paused"); });
      process.on("SIGINT", () => console.log("saw SIGINT"));
      registerWorker({
        name: "slow",
        create: () => ({ stop: () => console.log("closed"), ${phase}: () => pause().then(() => console.log("resumed")) }),
      });`,
  });
}

test("with no config, it keeps state and queues in ./data, serves the console, logs JSON, and stops on SIGTERM", async () => {
  const cwd = project();
  const engine = await startEngine({ cwd, env: { III_LOG_LEVEL: "warn" } });
  await engine.prints("Console on");
  const [consoleUrl] = /http:\/\/127\.0\.0\.1:\d+/.exec(engine.output.stdout);
  expect(await (await fetch(consoleUrl)).text()).toContain("<title>iii console</title>");
  engine.child.kill("SIGTERM");
  const { code, stdout, stderr } = await engine.ended;
  const lines = stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).report)).toMatchObject([
    { address: engine.url },
    { address: consoleUrl },
    { kind: "state", adapter: "file", survives: "power-loss", lacks: [] },
    { kind: "queue", adapter: "file", survives: "power-loss", lacks: [] },
  ]);
  expect([code, stderr, existsSync(join(cwd, "data"))]).toEqual([0, "", true]);
});

test("a second Ctrl-C does not cut the drain short", async () => {
  const engine = await startEngine({ cwd: pausingIn("drain", "shutdown_timeout_ms: 60000") });
  engine.child.kill("SIGINT");
  await engine.prints("paused");
  engine.child.kill("SIGINT");
  await engine.prints(/saw SIGINT.*saw SIGINT/s);
  engine.child.kill("SIGUSR2");
  expect(await engine.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/resumed.*closed/s) });
});

test("a signal during start-up closes what was opened", async () => {
  const engine = iii([], { cwd: pausingIn("start", "shutdown_timeout_ms: 60000") });
  await engine.prints("paused");
  engine.child.kill("SIGTERM");
  await engine.prints("Shutting down");
  engine.child.kill("SIGUSR2");
  expect(await engine.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("closed") });
});

test("a start that hangs does not hold up the exit", async () => {
  const engine = iii([], { cwd: pausingIn("start", "shutdown_timeout_ms: 10") });
  await engine.prints("paused");
  engine.child.kill("SIGTERM");
  expect((await engine.ended).code).toBe(0);
});

test("a stop that hangs does not hold up the exit", async () => {
  const engine = await startEngine({ cwd: pausingIn("stop", "shutdown_timeout_ms: 10") });
  engine.child.kill("SIGTERM");
  expect(await engine.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("did not close in time") });
});

test("a port that is taken is explained in one line", async () => {
  const cwd = project({ "config.yaml": "workers: []" });
  const { port } = await startEngine({ cwd });
  const { code, stderr } = await iii([], { cwd, env: { III_PORT: port } }).ended;
  expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^Error: .*${port}.*\n$`))]);
});

test.each([
  [["config.yaml"], {}, /Unknown command "config.yaml".*--config/, 2],
  [["--config", "a.yaml", "trigger", "f"], {}, /--config before "trigger"/, 2],
  [[], { III_LOG_LEVEL: "loud" }, /III_LOG_LEVEL: Expected one of/, 1],
])("iii %j with %j starts nothing", async (args, env, message, code) => {
  expect(await iii(args, { env }).ended).toEqual({ code, stdout: "", stderr: expect.stringMatching(message) });
});
