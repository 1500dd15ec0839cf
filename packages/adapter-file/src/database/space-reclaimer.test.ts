import { MIB } from "@iii-ts/core/protocol";
import { expect, it } from "vitest";
import { consume, job, Rig, times } from "../test-rig.ts";

it("levels off under overwrites", async () => {
  const rig = new Rig();
  const state = await rig.state();
  const overwrite = async (rounds: number) => {
    for (let round = 0; round < rounds; round++) {
      await Promise.all(times(100, (key) => state.set("s", `k${key}`, `"${String(round % 10).repeat(9000 + round)}"`)));
    }
    return rig.bytesOnDisk();
  };
  // Enough to wrap the log.
  const level = await overwrite(90);
  expect(await overwrite(90)).toBeLessThan(level + 2 * MIB);
});

it("keeps the log of a small queue short", async () => {
  const rig = new Rig();
  const queue = await rig.queue();
  const { delivered } = await consume(queue);
  for (let round = 1; round <= 100; round++) {
    await queue.enqueue([job({ body: JSON.stringify("x".repeat(300_000)) })]);
    await expect.poll(() => delivered.length, { interval: 1 }).toBe(round);
  }
  expect(rig.bytesOnDisk()).toBeLessThan(12 * MIB);
});

it("gives the space of a drained backlog back", async () => {
  const rig = new Rig();
  const queue = await rig.queue();
  const body = JSON.stringify("x".repeat(10_000));
  await queue.enqueue(times(2000, (index) => job({ body, group: `g${index % 500}` })));
  expect(rig.bytesOnDisk()).toBeGreaterThan(19 * MIB);
  await consume(queue);
  await expect.poll(() => rig.bytesOnDisk()).toBeLessThan(MIB);
});
