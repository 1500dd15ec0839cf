import { homedir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderOf } from "./folder.ts";

it("reads a leading ~ as the home folder", () => {
  const folders = ["~", "~/data", "~data", "a/~"].map((filePath) => folderOf("/app", filePath));
  expect(folders).toEqual([homedir(), join(homedir(), "data"), "/app/~data", "/app/a/~"]);
});
