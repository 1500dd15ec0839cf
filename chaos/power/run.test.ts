import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Disk } from "./disk.mjs";
import { runPowerLoss, strace } from "./run.mjs";

const SHORT = { seed: "short", cuts: 20, operations: 40 };

test.runIf(strace)("the files open with everything acknowledged, wherever the power is cut", async () => {
  const { checked, acknowledged, faults } = await runPowerLoss({ ...SHORT, lives: 2 });
  expect({ checked, faults }).toEqual({ checked: SHORT.cuts, faults: [] });
  expect(acknowledged).toBeGreaterThan(0);
});

test.runIf(strace)("an engine with synchronous=OFF is caught", async () => {
  const { faults, folder } = await runPowerLoss({ ...SHORT, lives: 1, synchronous: "OFF" });
  expect(faults[0]).toMatch(/^(lost|half-applied|unusable): /);
  rmSync(folder, { recursive: true });
});

test("a sync makes safe only what was written before it began, and a name needs its folder's sync", () => {
  const disk = new Disk("/d");
  const write = (text) => disk.follow({ name: "write", path: "/d/f", strings: [Buffer.from(text)], result: 1 });
  const afterCut = () =>
    disk
      .files(() => [])
      .get("f")
      ?.toString();
  disk.follow({ name: "open", strings: ["/d/f"], flags: ["O_CREAT"] });
  write("a");
  disk.follow({ name: "sync-start", path: "/d/f" });
  write("b");
  disk.follow({ name: "fsync", path: "/d/f" });
  expect(afterCut()).toBeUndefined();
  for (const name of ["sync-start", "fsync"]) disk.follow({ name, path: "/d" });
  expect(afterCut()).toBe("a");
  expect(String(disk.files().get("f"))).toBe("ab");
});
