import { once } from "node:events";
import { Duplex } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Sender } from "ws";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { rawClient } from "../../../worker-manager/test-support/raw-client.ts";
import { acceptAndDiscard } from "./frame-sink.ts";

async function isAlive({ socket, closed }) {
  socket.ping("there?");
  return Promise.race([once(socket, "pong").then(([data]) => String(data) === "there?"), closed.then(() => false)]);
}

test.each(["/otel", "/base/otel?t=1"])("%s needs no token, has no power, and closes properly", async (path) => {
  const { engine, url } = await listeningEngine({ token: "hush", handshake_timeout_ms: 60_000 });
  const client = await rawClient(url + path);
  client.send({ type: "registerfunction", id: "mine" });
  client.socket.send(Buffer.alloc(5_000_000));
  expect(await isAlive(client)).toBe(true);
  expect([client.frames, engine.sessions.size, engine.functions.find("mine")]).toEqual([[], 0, undefined]);
  client.socket.close(1000);
  expect(await client.closed).toBe(1000);
});

test("a socket without a token stays only while a worker accounts for it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { engine, url } = await listeningEngine({ token: "hush" });
  const worker = await rawClient(url, { headers: { authorization: "Bearer hush" } });
  const clients = await Promise.all(
    ["/otel?token=hush", "/otel", "/otel", "/otel"].map((path) => rawClient(url + path)),
  );
  const survivors = async () => {
    vi.advanceTimersByTime(10_000);
    return (await Promise.all(clients.map(isAlive))).filter(Boolean).length;
  };
  expect(await survivors()).toBe(2);
  const { transport } = [...engine.sessions.values()][0].peer;
  worker.socket.close();
  await transport.closed;
  expect(await survivors()).toBe(1);
  expect(await isAlive(clients[0])).toBe(true);
});

test("pings are found among data frames, however the bytes are split", () => {
  const frame = (opcode, data, mask) => Buffer.concat(Sender.frame(data, { fin: true, opcode, mask, readOnly: true }));
  const sizes = fc.array(fc.constantFrom(0, 1, 125, 126, 65_535, 65_536), { maxLength: 4 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 40 }), (dataSizes, chunkBytes) => {
    const written = [];
    const stream = new Duplex({
      read() {},
      write(chunk, _encoding, done) {
        written.push(chunk);
        done();
      },
    });
    const texts = dataSizes.map((size) => Buffer.from(`after ${size}`));
    const bytes = Buffer.concat(
      dataSizes.flatMap((size, index) => [frame(2, Buffer.alloc(size), true), frame(9, texts[index], true)]),
    );
    acceptAndDiscard(stream, "key", bytes.subarray(0, 3));
    for (let at = 3; at < bytes.length; at += chunkBytes) stream.emit("data", bytes.subarray(at, at + chunkBytes));
    expect(written.slice(1)).toEqual(texts.map((text) => frame(10, text, false)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
