import { registerWorker } from "@iii-ts/sdk";
import { expect, onTestFinished, test } from "vitest";
import { reservePort } from "../../../../test-support/ports.ts";
import { iii, project, startEngine } from "../../test-support/project.ts";

async function guardedEngine() {
  const cwd = project({ "config.yaml": "workers: [{ name: iii-state, config: { adapter: memory } }]" });
  const engine = await startEngine({ cwd, env: { III_TOKEN: "right" } });
  const trigger = (...args) => iii(["trigger", ...args], { env: { III_PORT: engine.port, III_TOKEN: "right" } }).ended;
  return { ...engine, trigger };
}

test("both forms work, long integers stay exact, and null prints nothing", async () => {
  const { trigger } = await guardedEngine();
  await trigger("state::set", "key=k", 'value={"id":18446744073709551615}', "--json", '{"scope":"s"}');
  const [stored, missing] = await Promise.all([
    trigger("--function-id", "state::get", "--payload", '{"scope":"s","key":"k"}'),
    trigger("state::get", "scope=s", "key=missing"),
  ]);
  expect(stored).toEqual({ code: 0, stdout: '{\n  "id": 18446744073709551615\n}\n', stderr: "" });
  expect(missing).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("a long result arrives whole, and a failure arrives as JSON", async () => {
  const { url, trigger } = await guardedEngine();
  const worker = registerWorker(url, { token: "right" });
  onTestFinished(() => worker.shutdown());
  worker.registerFunction("long", () => "x".repeat(2_000_000));
  worker.registerFunction("fails", () => Promise.reject(new Error("No such order")));
  await worker.trigger({ function_id: "long" });

  const [long, failed] = await Promise.all([trigger("long"), trigger("fails")]);
  expect(long.stdout.length).toBe(2_000_003);
  expect(failed.code).toBe(1);
  expect(JSON.parse(failed.stderr.replace(/^Error: /, ""))).toMatchObject({
    code: "invocation_failed",
    message: "No such order",
  });
});

test("a wrong token fails without waiting for the timeout", async () => {
  const { trigger } = await guardedEngine();
  const { code, stderr } = await trigger("state::list_groups", "--token", "hunter2", "--timeout-ms", "600000");
  expect([code, stderr]).toEqual([4, expect.stringMatching(/^Error: The engine refused .*III_TOKEN\.\n$/)]);
  expect(stderr).not.toContain("hunter2");
});

test("an absent engine fails without waiting for the timeout, and no part of an engine is loaded", async () => {
  const port = await reservePort();
  const cwd = project({
    "hooks.mjs": `import { writeSync } from "node:fs";
      export const load = (url, context, next) => (writeSync(1, url + "\\n"), next(url, context));`,
    "trace.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  });
  const env = { NODE_OPTIONS: "--import ./trace.mjs" };
  const { code, stdout, stderr } = await iii(["t", "f", "--port", `${port}`, "--timeout-ms", "600000"], { cwd, env })
    .ended;
  expect([code, stderr]).toEqual([
    5,
    `Error: Cannot reach the engine at ws://127.0.0.1:${port}: ECONNREFUSED. Is it running?\n`,
  ]);
  expect(stdout).toContain("sdk/dist");
  expect(stdout).not.toMatch(/core\/dist\/index|node_modules\/(zod|yaml|pino)/);
});
