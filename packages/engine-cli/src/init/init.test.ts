import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Ajv } from "ajv";
import { split } from "shlex";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { run } from "../../test-support/in-process.ts";
import { iii, project, startEngine } from "../../test-support/project.ts";

const read = (...path) => readFileSync(join(...path), "utf8");

test("the printed commands take a new project to its first job", async () => {
  const { folder: cwd, next } = JSON.parse((await iii(["init", "my app", "--json"]).ended).stdout);
  expect(next.slice(0, 4)).toEqual(["cd 'my app'", "npm install", "npx iii", "node worker.mjs"]);
  await promisify(execFile)("npm", ["install", "--offline", "--no-audit"], { cwd });

  const config = read(cwd, "config.yaml");
  const schema = JSON.parse(read(cwd, /\$schema=(.*)/.exec(config)[1]));
  expect(new Ajv({ strictTypes: false }).validate(schema, parse(config))).toBe(true);

  const { url } = await startEngine({ cwd });
  const env = { PATH: process.env.PATH, III_URL: url };
  const worker = spawn(process.execPath, ["worker.mjs"], { cwd, env });
  onTestFinished(() => worker.kill("SIGKILL"));
  let printed = "";
  worker.stdout.on("data", (text) => (printed += text));
  await expect.poll(async () => (await run(["bindings", "list", "--url", url])).stdout).toMatch("users::created");
  await promisify(execFile)(join(cwd, "node_modules/.bin/iii"), split(next[4]).slice(2), { cwd, env });
  await expect.poll(() => printed).toContain('Welcome mail sent to "ada@example.com"');
  expect((await run(["trigger", "engine::triggers::list", "--url", url])).stdout).toContain('"id": "cron"');
  worker.kill("SIGINT");
  await expect.poll(() => worker.exitCode).toBe(0);
});

test("files that exist are kept, and the install command adds to their package.json", async () => {
  const files = { "package.json": "{}", "config.yml": "# mine", ".gitignore": "mine" };
  const cwd = project(files);
  const { code, stdout } = await iii(["init"], { cwd }).ended;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Created worker\.mjs .*npm install .*engine-cli.*sdk/s)]);
  for (const [name, text] of Object.entries(files)) expect(read(cwd, name)).toBe(text);
  expect(existsSync(join(cwd, "config.yaml"))).toBe(false);
});

test("a project that has the install from git imports that, and installs nothing", async () => {
  const cwd = project({
    "package.json": "{}",
    "node_modules/iii-ts/package.json": "{}",
    "node_modules/iii-ts/index.js": "",
  });
  expect((await iii(["init"], { cwd }).ended).stdout).not.toContain("npm install");
  expect(read(cwd, "worker.mjs")).toContain('from "iii-ts"');
  expect(existsSync(join(cwd, /\$schema=(.*)/.exec(read(cwd, "config.yaml"))[1]))).toBe(true);
});

test("a file in place of the folder is explained", async () => {
  expect(await iii(["init", "taken"], { cwd: project({ taken: "" }) }).ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Error: Cannot write the project.*\n$/),
  });
});
