import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Ajv } from "ajv";
import { split } from "shlex";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { run } from "../../test-support/in-process.ts";
import { iii, project, startEngine } from "../../test-support/project.ts";
import { TOOLS } from "./starter.ts";

const read = (...path) => readFileSync(join(...path), "utf8");

test("the starter passes its test, and the printed commands take it through its first run", async () => {
  const { folder: cwd, next } = JSON.parse((await iii(["init", "my app", "--json"]).ended).stdout);
  expect(next.slice(0, 5)).toEqual([
    "cd 'my app'",
    "npm install",
    "npx tsx --test workflow.test.ts",
    "npx iii",
    "npx tsx worker.ts",
  ]);
  // The tools come from a registry, so the checkout's tsx stands in. The install proof uses the real ones.
  const manifest = JSON.parse(read(cwd, "package.json"));
  for (const tool of Object.keys(TOOLS)) delete manifest.devDependencies[tool];
  writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
  await promisify(execFile)("npm", ["install", "--offline", "--no-audit"], { cwd });
  const tsx = ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href];
  const tested = await promisify(execFile)(process.execPath, [...tsx, "workflow.test.ts"], { cwd, env: {} });
  expect(tested.stdout).toMatch(/pass 2\b/);

  const config = read(cwd, "config.yaml");
  const schema = JSON.parse(read(cwd, /\$schema=(.*)/.exec(config)[1]));
  expect(new Ajv({ strictTypes: false }).validate(schema, parse(config))).toBe(true);

  const { url } = await startEngine({ cwd });
  const worker = spawn(process.execPath, [...tsx, "worker.ts"], { cwd, env: { III_URL: url } });
  onTestFinished(() => worker.kill("SIGKILL"));
  const [start, signal, show] = next.slice(5).map((line) => () => run([...split(line).slice(2), "--url", url]));
  await expect.poll(start).toMatchObject({ code: 0 });
  await signal();
  await expect.poll(async () => (await show()).stdout).toMatch(/Result +"piano shipped"/);
  expect((await run(["trigger", "engine::triggers::list", "--url", url])).stdout).toContain('"id": "cron"');
  worker.kill("SIGINT");
  await expect.poll(() => worker.exitCode).toBe(0);
});

test("files that exist are kept, and the install command adds to their package.json", async () => {
  const files = { "package.json": "{}", "config.yml": "# mine", ".gitignore": "mine" };
  const cwd = project(files);
  const { code, stdout } = await iii(["init"], { cwd }).ended;
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Created workflow\.mts,.*npm install .*engine-cli.*sdk.*--save-dev .*testing.*tsx/s),
  ]);
  for (const [name, text] of Object.entries(files)) expect(read(cwd, name)).toBe(text);
  expect(existsSync(join(cwd, "config.yaml"))).toBe(false);
});

test("a project that has the install from git imports that, and installs only the tools", async () => {
  const cwd = project({
    "package.json": '\uFEFF{ "type": "module" }',
    "node_modules/iii-ts/package.json": "{}",
    "node_modules/iii-ts/index.js": "",
  });
  expect((await iii(["init"], { cwd }).ended).stdout).toMatch(/Next:\n +npm install --save-dev .?@types/);
  expect(read(cwd, "worker.ts")).toContain('from "iii-ts"');
  expect(read(cwd, "workflow.test.ts")).toContain('from "iii-ts/testing"');
  expect(existsSync(join(cwd, /\$schema=(.*)/.exec(read(cwd, "config.yaml"))[1]))).toBe(true);
});

test("a file in place of the folder is explained", async () => {
  expect(await iii(["init", "taken"], { cwd: project({ taken: "" }) }).ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Error: Cannot write the project.*\n$/),
  });
});
