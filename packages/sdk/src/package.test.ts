import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { reservePort } from "../../../test-support/ports.ts";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
let project;

// A project with the built package installed under the alias iii-sdk.
beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "iii-sdk-"));
  await cp(fromHere("../test-support/programs"), project, { recursive: true });
  await mkdir(join(project, "node_modules"));
  await symlink(fromHere(".."), join(project, "node_modules/iii-sdk"));
  await symlink(fromHere("../../../node_modules/@types"), join(project, "node_modules/@types"));
});
afterAll(() => rm(project, { recursive: true }));

function node(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: project }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

test("tutorial-style code compiles under strict", async () => {
  const flags = "--strict --noEmit --skipLibCheck --module nodenext --target es2022 --lib es2022 --types node";
  const tsc = fromHere("../../../node_modules/typescript/bin/tsc");
  expect(await node(tsc, ...flags.split(" "), "tutorial.mts")).toEqual({ status: 0, output: "" });
});

test("require() works, and the process exits by itself after shutdown", async () => {
  const { url } = await listeningEngine();
  expect(await node("required.cjs", url)).toEqual({ status: 0, output: "state:created\n" });
});

test("the process also exits when it never connected", async () => {
  expect(await node("required.cjs", `ws://127.0.0.1:${await reservePort()}`)).toEqual({ status: 0, output: "true\n" });
});
