import fs from "node:fs";
import { join } from "node:path";
import { MIB } from "@iii-ts/core/protocol";
import { expect, it, onTestFinished, vi } from "vitest";
import { job, Rig, times } from "../test-rig.ts";
import { readChunk } from "./snapshots.ts";

it("copies around the bytes that SQLite locks, which Windows would not let it read", () => {
  const descriptor = fs.openSync(join(new Rig().baseDir, "sparse"), "w+");
  fs.writeSync(descriptor, Buffer.alloc(2048, 7), 0, 2048, 1024 * MIB - 1024);
  const read = (offset) => readChunk(descriptor, Buffer.alloc(MIB, 1), offset);
  expect(read(1023 * MIB).subarray(-1024)).toEqual(Buffer.alloc(1024, 7));
  expect(read(1024 * MIB)).toEqual(Buffer.concat([Buffer.alloc(512), Buffer.alloc(512, 7)]));
  fs.closeSync(descriptor);
});

it("copies a queue whose file grows meanwhile by more than its log would hold", async () => {
  const queue = await new Rig().queue();
  const now = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  onTestFinished(() => now.mockRestore());
  const grow = async () => {
    for (let round = 0; round < 5; round++) {
      now.mockReturnValue(performance.now() + 1000);
      await queue.enqueue(times(5, () => job({ body: JSON.stringify("x".repeat(MIB)) })));
    }
  };
  await grow();
  await queue.enqueue([job()]);
  const [snapshot] = await Promise.all([queue.snapshot(), grow().then(grow).then(grow)]);
  await snapshot.release();
  expect(Math.round(snapshot.bytes / MIB)).toBe(25);
});
