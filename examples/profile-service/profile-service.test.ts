import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startEngine } from "../../test-support/engine-process.mjs";
import { startNode } from "../../test-support/node-process.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [, stdout] = /```text\n(.*?)```/s.exec(readFileSync(path("README.md"), "utf8"));
const SUCCESS = { code: 0, stdout, stderr: "" };

test("the runner prints what the README shows", async () => {
  expect(await startNode([path("../run.mjs"), "profile-service"]).ended).toEqual(SUCCESS);
});

test("a second run against one engine prints the same", async () => {
  const engine = await startEngine();
  onTestFinished(engine.stop);
  const run = () => startNode([path(".")], { env: { III_URL: engine.url } }).ended;
  expect([await run(), await run()]).toEqual([SUCCESS, SUCCESS]);
});
