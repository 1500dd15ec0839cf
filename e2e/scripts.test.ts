import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderForTest, pathOf } from "./support/processes.ts";

const PNPM = pathOf("../scripts/pnpm.mjs");
const runWithoutNpm = (...args) => spawnSync(process.execPath, args, { env: { PATH: "" }, encoding: "utf8" });

test("each npm script runs programs that cmd.exe finds too", () => {
  const { scripts } = JSON.parse(readFileSync(pathOf("../package.json"), "utf8"));
  const programs = Object.values(scripts).flatMap((script) => script.split(" && ").map((part) => part.split(" ")[0]));
  const isPortable = (name) =>
    ["node", "npm"].includes(name) ||
    [`${name}.cmd`, `node_modules/.bin/${name}`].some((path) => existsSync(pathOf(`../${path}`)));
  expect(programs.filter((name) => !isPortable(name))).toEqual([]);
});

test("on Windows, pnpm is started through npm's JavaScript", () => {
  const folder = folderForTest();
  mkdirSync(join(folder, "node_modules/npm/bin"), { recursive: true });
  writeFileSync(join(folder, "node_modules/npm/bin/npm-cli.js"), "console.log(process.argv.at(-1))");
  symlinkSync(process.execPath, join(folder, "node"));
  const asOnWindows = `Object.defineProperty(process, "platform", { value: "win32" }); process.execPath = ${JSON.stringify(join(folder, "node"))}`;
  const preload = `data:text/javascript,${encodeURIComponent(asOnWindows)}`;
  expect(runWithoutNpm("--import", preload, PNPM, "a & b")).toMatchObject({ status: 0, stdout: "a & b\n" });
});

test("a missing npm is named", () => {
  expect(runWithoutNpm(PNPM, "install")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Could not run npm"),
  });
});
