import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import { expect, test } from "vitest";
import { engineWith, enqueue } from "../../test-support/embedded-engine.ts";
import { engineForTest, folderForTest } from "../support/processes.ts";

const inFolder = (file_path) => ({ adapter: { name: "file", config: { file_path } } });
const TOGETHER = { "iii-state": {}, "iii-queue": {} };
const APART = { "iii-state": inFolder("a"), "iii-queue": inFolder("b") };

async function folderWithData(workers) {
  const baseDir = folderForTest();
  const engine = await engineWith(workers, { baseDir });
  await engine.call("state::set", { scope: "s", key: "k", value: 1 });
  await enqueue(engine, "q", "away");
  await engine.shutdown();
  return baseDir;
}

test.each([
  ["data/state.sqlite", TOGETHER],
  ["data/queue.sqlite", TOGETHER],
  ["a/state.sqlite", APART],
  ["b/queue.sqlite", APART],
])("a missing %s is refused until it is back, or is given up on purpose", async (name, workers) => {
  const baseDir = await folderWithData(workers);
  const [path, aside] = [join(baseDir, name), join(baseDir, "aside")];
  const start = () => engineWith(workers, { baseDir });
  renameSync(path, aside);
  for (const _ of ["first", "second"]) await expect(start()).rejects.toThrow(`${path} is missing`);
  expect(existsSync(path)).toBe(false);

  renameSync(aside, path);
  const restored = await start();
  expect(await restored.call("state::get", { scope: "s", key: "k" })).toBe(1);
  await restored.shutdown();

  rmSync(path);
  await expect(start()).rejects.toThrow(`create an empty file named ${path}.start-empty`);
  writeFileSync(`${path}.start-empty`, "");
  await (await start()).shutdown();
  rmSync(path);
  await expect(start()).rejects.toThrow(`${path} is missing`);
});

test("a misspelt file_path is refused", async () => {
  const baseDir = await folderWithData(APART);
  await expect(engineWith({ ...APART, "iii-queue": inFolder("bb") }, { baseDir })).rejects.toThrow("correct file_path");
});

test("a worker that is new to the config starts empty", async () => {
  const baseDir = folderForTest();
  await (await engineWith({ "iii-state": {} }, { baseDir })).shutdown();
  expect(await enqueue(await engineWith(TOGETHER, { baseDir }), "q", "away")).toHaveProperty("messageReceiptId");
});

test("a second engine is refused after the program that embeds the first has copied its folder", async () => {
  const baseDir = folderForTest();
  await engineWith(TOGETHER, { baseDir });
  cpSync(join(baseDir, "data"), join(baseDir, "copy"), { recursive: true });
  const config = { workers: [{ name: "iii-state", config: inFolder(join(baseDir, "data")) }] };
  await expect(engineForTest({ config })).rejects.toThrow("in use by another engine");
});
