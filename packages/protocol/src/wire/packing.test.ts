import fc from "fast-check";
import { expect, test } from "vitest";
import { Packer, unpack } from "./packing.ts";

test("any run of frames arrives whole and in order, within the tick", async () => {
  const length = fc.oneof(fc.nat(300), fc.nat(300), fc.integer({ min: 65_000, max: 66_000 }), fc.constant(65_534));
  const arrives = fc.asyncProperty(fc.array(length, { maxLength: 150, size: "max" }), async (lengths) => {
    const frames = lengths.map((count) => JSON.stringify("\x1e".padEnd(count, "x")));
    const messages = [];
    const { write } = new Packer((message) => messages.push(message));
    for (const frame of frames) write(frame);
    await new Promise(process.nextTick);
    expect(messages.flatMap(unpack).map((frame, index) => frame === frames[index])).toEqual(frames.map(() => true));
  });
  await fc.assert(arrives, { seed: 1, numRuns: 50 });
});

test("small frames share a message", () => {
  const messages = [];
  const packer = new Packer((message) => messages.push(message));
  for (const frame of ["1", "2"]) packer.write(frame);
  packer.flush();
  expect(messages).toEqual(["1\x1e2"]);
});
