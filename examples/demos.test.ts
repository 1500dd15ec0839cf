import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { startNode } from "../test-support/node-process.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

test.for(["ledger", "orders", "documents"])("the demo of %s prints what its README shows", async (name) => {
  const [, stdout] = /```text\n(.*?)```/s.exec(readFileSync(path(`${name}/README.md`), "utf8"));
  const { stderr, ...ended } = await startNode([path("run.mjs"), name]).ended;
  // Progress is drawn over itself, on a line that never ends.
  expect({ ...ended, stderr: stderr.replace(/[^\n]*\r/g, "") }).toEqual({ code: 0, stdout, stderr: "" });
});
