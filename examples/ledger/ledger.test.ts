import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { startNode } from "../../test-support/node-process.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

test("the demo prints what the README shows", async () => {
  const [, stdout] = /```text\n(.*?)```/s.exec(readFileSync(path("README.md"), "utf8"));
  expect(await startNode([path("../run.mjs"), "ledger"]).ended).toEqual({ code: 0, stdout, stderr: "" });
});
