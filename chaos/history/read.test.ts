import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { appenderTo } from "./append.mjs";
import { readHistory } from "./read.ts";

test("a torn entry, or a start within one, spoils no other", async () => {
  const folder = mkdtempSync(join(tmpdir(), "iii-history-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "history.jsonl");
  const record = appenderTo(file);
  record({ id: "first" });
  appendFileSync(file, '\n{"id":"to');
  record({ id: "last" });
  expect(await readHistory(file)).toMatchObject([
    { id: "first", line: 2 },
    { id: "last", line: 4 },
  ]);
  expect(await readHistory(file, 5)).toMatchObject([{ id: "last" }]);
});
