import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { BIN } from "../../../../test-support/engine-process.mjs";
import { startNode } from "../../../../test-support/node-process.mjs";
import { reservePort } from "../../../../test-support/ports.ts";
import { run } from "../../test-support/in-process.ts";
import { project } from "../../test-support/project.ts";
import { lineFormat } from "./log.ts";

const entry = { level: "warn", text: "é\nERROR: \u001b[2J\u009b2J\u2028\u202e", msg: "A worker logged" };
const ESCAPED = String.raw`"text":"é\nERROR: \u001b[2J\u009b2J\u2028\u202e"`;

test.each([
  ["on a terminal", true, `WARN: A worker logged {${ESCAPED}}\n`],
  ["elsewhere", false, `{"level":"warn",${ESCAPED},"msg":"A worker logged"}\n`],
])("users' text is only shown %s", async (_where, isTerminal, expected) => {
  const format = await lineFormat(isTerminal);
  expect(stripVTControlCharacters(format(`${JSON.stringify(entry)}\n`))).toBe(expected);
});

test("an engine whose log has no room keeps serving, and logs again once it has", async () => {
  const cwd = project({ "config.yaml": "workers: []", log: "x".repeat(1024) });
  const [log, port] = [join(cwd, "log"), String(await reservePort())];
  // A limit on the size of files stands in for a full disk.
  const through = ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@" >>log', "sh"];
  const engine = startNode([BIN], { cwd, env: { III_PORT: port }, through });
  onTestFinished(() => engine.end());
  await expect.poll(async () => (await run(["status", "--url", `ws://127.0.0.1:${port}`])).code).toBe(0);
  expect(statSync(log).size).toBe(1024);
  truncateSync(log);
  expect(await engine.end("SIGTERM")).toMatchObject({ code: 0, stderr: "" });
  const lines = readFileSync(log, "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(["Shutting down", "Stopped"]);
});
