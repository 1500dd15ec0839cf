import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

const BIN = fileURLToPath(new URL("../bin.js", import.meta.url));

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
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { III_PORT: "0", ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return { child, ended, prints: (text) => expect.poll(() => output.stdout + output.stderr).toMatch(text), output };
}

export async function startEngine(options) {
  const engine = iii([], options);
  await engine.prints("ws://");
  const [url, port] = /ws:\/\/127\.0\.0\.1:(\d+)/.exec(engine.output.stdout);
  return { ...engine, url, port };
}
