import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startEngine } from "../../test-support/engine-process.mjs";
import { startNode } from "../../test-support/node-process.mjs";
import { reservePort } from "../../test-support/ports.ts";

export const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));

/** An engine that can be restarted, and that ends with the test. */
export async function engineForTest(options = {}) {
  const engine = await startEngine({ port: await reservePort(), ...options });
  onTestFinished(engine.stop);
  return engine;
}

/** An engine that the tests of a suite share. The object is filled in before the first of them. */
export function engineForSuite(optionsOf = () => ({})) {
  const engine = { url: "", port: 0, stop() {} };
  beforeAll(async () => void Object.assign(engine, await startEngine(optionsOf())));
  afterAll(() => engine.stop());
  return engine;
}

export function folderForTest() {
  const folder = mkdtempSync(join(tmpdir(), "iii-e2e-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function nodeForTest(args, options) {
  const run = startNode(args, options);
  onTestFinished(() => run.end());
  return run;
}

/** Runs a file of `programs/` in a project where the name `iii-sdk` is an alias of `sdkPackage`. */
export function runAsIiiProgram(name, sdkPackage, env) {
  const cwd = folderForTest();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(realpathSync(pathOf(`node_modules/${sdkPackage}`)), join(cwd, "node_modules/iii-sdk"));
  copyFileSync(pathOf(`programs/${name}`), join(cwd, name));
  return nodeForTest([name], { cwd, env });
}
