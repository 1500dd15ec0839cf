import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { addressOf, BIN } from "../../../test-support/engine-process.mjs";
import { startNode } from "../../../test-support/node-process.mjs";

/** The URL of a first-party package's build, for fixtures that have no `node_modules` to find it in. */
export function built(name) {
  return new URL(`../../${name}/dist/index.js`, import.meta.url).href;
}

/** A folder outside the checkout that holds `files` until the test ends. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "iii-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs the real command. Unless told otherwise, an engine takes a free port. */
export function iii(args, { cwd = project(), env = {} } = {}) {
  const run = startNode([BIN, ...args], { cwd, env: { III_PORT: "0", ...env } });
  onTestFinished(() => run.end());
  return run;
}

export async function startEngine(options) {
  const engine = iii([], options);
  const { url, port } = await addressOf(engine);
  return { ...engine, url, port: String(port) };
}
