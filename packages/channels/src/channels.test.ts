import { once } from "node:events";
import { finished } from "node:stream/promises";
import { MIB } from "@iii-ts/core/protocol";
import { ChannelReader, registerWorker } from "@iii-ts/sdk";
import { expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { ManualClock } from "../../testing/src/manual-clock.ts";
import { upgradeStatus } from "../../worker-manager/test-support/raw-client.ts";
import { channelsOf } from "./channels.ts";
import { LentStream } from "./lent-stream.ts";
import { Pipe } from "./pipe.ts";

async function setUp() {
  const clock = new ManualClock(0, 0);
  const engine = await engineWith({ "iii-worker-manager": { port: 0, token: "secret" } }, { clock });
  const [url] = engine.addresses;
  const errors = [];
  const iii = registerWorker(url, { token: "secret", shutdownTimeoutMs: 0, onError: (error) => errors.push(error) });
  onTestFinished(() => iii.shutdown());
  return { engine, clock, url, iii, errors, isFreed: () => expect.poll(() => channelsOf(engine).size).toBe(0) };
}

test("data and messages keep their order, outlast the writer, and leave nothing behind", async () => {
  const { iii, isFreed } = await setUp();
  iii.registerFunction("read", async ({ files: [reader] }) => {
    const messages = [];
    reader.onMessage((message) => messages.push(message));
    return [(await reader.readAll()).length, messages];
  });
  const { writer, reader } = await iii.createChannel();
  writer.sendMessage("é");
  writer.stream.write(Buffer.alloc(200_000));
  writer.sendMessage("last");
  writer.close();
  await finished(writer.stream);
  expect(await iii.trigger({ function_id: "read", payload: { files: [reader] } })).toEqual([200_000, ["é", "last"]]);
  await isFreed();
});

test("a writer that closes unused ends its reader, and one that is cut off fails it", async () => {
  const { iii, errors, isFreed } = await setUp();
  const [empty, cut, unwatched] = await Promise.all([1, 2, 3].map(() => iii.createChannel()));
  empty.writer.close();
  expect(await empty.reader.readAll()).toHaveLength(0);
  cut.writer.stream.write("half", () => cut.writer.stream.destroy());
  await expect(cut.reader.readAll()).rejects.toMatchObject({ code: "CHANNEL_BROKEN" });
  unwatched.reader.stream.resume();
  unwatched.writer.stream.destroy();
  await expect.poll(() => errors).toMatchObject([{ code: "CHANNEL_BROKEN" }]);
  await isFreed();
});

test("a reader that leaves cuts off its writer, also an idle one", async () => {
  const { iii, isFreed } = await setUp();
  const { writer, reader } = await iii.createChannel();
  await new Promise((resolve) => writer.stream.write("x", resolve));
  reader.close();
  await expect(finished(writer.stream)).rejects.toThrow("Premature close");
  await isFreed();
});

test("a writer stays within a few buffers of a slow reader", async () => {
  const { iii } = await setUp();
  const { writer, reader } = await iii.createChannel(4);
  const chunk = Buffer.alloc(MIB);
  let [written, read, mostAhead] = [0, 0, 0];
  void (async () => {
    for (; written < 80 * MIB; written += MIB) if (!writer.stream.write(chunk)) await once(writer.stream, "drain");
    writer.close();
  })();
  // Each call gives the writer many turns.
  const dawdle = () => iii.trigger({ function_id: "engine::functions::list", payload: {} });
  for (let turn = 0; turn < 300; turn++) await dawdle();
  for await (const part of reader.stream) {
    mostAhead = Math.max(mostAhead, written - read);
    read += part.length;
  }
  expect(read).toBe(80 * MIB);
  // Most of it is in the operating system's buffers.
  expect(mostAhead).toBeLessThan(70 * MIB);
});

test.each([
  ["its frames", 4, 0, 10, 4],
  ["its bytes", 32, 0, MIB, 2],
  ["the bytes of all channels", 64, 128 * MIB, 10, 1],
])("a buffer is bounded by %s", async (_name, size, othersBytes, frameBytes, held) => {
  const all = { bytes: othersBytes };
  const pipe = new Pipe(size, all);
  pipe.write(new ReadableStream({ pull: (frames) => frames.enqueue(Buffer.alloc(frameBytes)) }));
  await new Promise(setImmediate);
  expect(all.bytes - othersBytes).toBe(held * frameBytes);
  pipe.free();
  expect(all.bytes).toBe(othersBytes);
});

test("frames that are lent to an engine which stops renewing are cancelled, and that is no end of the data", async () => {
  const clock = new ManualClock(0, 0);
  const events = [];
  const frames = new ReadableStream({ cancel: () => void events.push("cancelled") });
  const lent = new LentStream(frames, clock, () => events.push("forgotten"));
  const pulled = lent.pull();
  clock.step(29_000);
  lent.renew();
  clock.step(58_000);
  expect(events).toEqual([]);
  clock.step(59_000);
  expect([await pulled, events]).toEqual([null, ["cancelled", "forgotten"]]);
});

test("a key opens its own end, once, and needs no token", async () => {
  const { iii, url } = await setUp();
  const { writerRef, readerRef } = await iii.createChannel();
  const status = (key, dir, headers) =>
    upgradeStatus(`${url}/ws/channels/${readerRef.channel_id}?key=${key}&dir=${dir}`, headers);
  expect(await status(readerRef.access_key, "write")).toBe(404);
  expect(await status(writerRef.access_key, "read")).toBe(404);
  expect(await status("é".repeat(24), "read")).toBe(404);
  expect(await status(readerRef.access_key, "read", { origin: "https://other.example" })).toBe(403);
  expect([await status(readerRef.access_key, "read"), await status(readerRef.access_key, "read")]).toEqual([101, 404]);
  await expect(new ChannelReader(url, readerRef).readAll()).rejects.toThrow("this end has been used");
});

test("a channel expires unless both ends connect, and a shutdown is no end of the data", async () => {
  const { iii, clock, engine } = await setUp();
  const [unused, halfUsed, used] = await Promise.all([1, 2, 3].map(() => iii.createChannel()));
  await new Promise((resolve) => halfUsed.writer.stream.write("x", resolve));
  used.writer.stream.write("x");
  await once(used.reader.stream, "data");
  while (clock.step(5 * 60_000));
  await expect(finished(halfUsed.writer.stream)).rejects.toThrow("Premature close");
  await expect(unused.reader.readAll()).rejects.toThrow("expired");
  used.writer.stream.write("y");
  expect(String(await once(used.reader.stream, "data"))).toBe("y");
  await Promise.all([expect(finished(used.reader.stream)).rejects.toThrow("CHANNEL_BROKEN"), engine.shutdown()]);
});
