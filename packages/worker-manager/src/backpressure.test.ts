import { setImmediate as nextTurn } from "node:timers/promises";
import { deferred, MIB } from "@iii-ts/core/protocol";
import { expect, test, vi } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { rawClient } from "../test-support/raw-client.ts";

async function connected() {
  const { engine, url } = await listeningEngine();
  const client = await rawClient(url);
  return { engine, client, transport: [...engine.sessions.values()][0].peer.transport };
}

test("a fast producer is paused, and all of its calls apply in order", async () => {
  const { engine, client, transport } = await connected();
  const paused = deferred();
  const pause = transport.pause.bind(transport);
  vi.spyOn(transport, "pause").mockImplementation(() => paused.resolve(pause()));
  const applied = [];
  let running = 0;
  let mostRunning = 0;
  engine.registerFunction("write", ({ index }, { inOrder }) =>
    inOrder("state-write", async () => {
      mostRunning = Math.max(mostRunning, ++running);
      await paused.promise;
      await nextTurn();
      running--;
      applied.push(index);
    }),
  );
  const indexes = [...Array(5000).keys()];
  const padding = "x".repeat(4000);
  const replies = await Promise.all(indexes.map((index) => client.call("write", { index, padding })));
  expect(replies.filter(({ error }) => error)).toEqual([]);
  expect(applied).toEqual(indexes);
  expect(mostRunning).toBeLessThanOrEqual(1024);
});

test("a slow reader's replies are not piled up, and it gets them all", async () => {
  const { engine, client, transport } = await connected();
  const value = "x".repeat(MIB);
  let mostUnsent = 0;
  engine.registerFunction("read", (_payload, { inOrder }) =>
    inOrder("key-read", async () => {
      mostUnsent = Math.max(mostUnsent, transport.unsentBytes);
      return value;
    }),
  );
  client.socket.pause();
  const replies = Array.from({ length: 100 }, () => client.call("read", {}).then(({ result }) => result?.length));
  await expect.poll(() => transport.unsentBytes).toBeGreaterThan(4 * MIB);
  const bystander = await rawClient(engine.addresses[0]);
  expect((await bystander.call("echo", 1)).result).toBe(1);
  expect(transport.unsentBytes).toBeLessThan(40 * MIB);
  client.socket.resume();
  expect(await Promise.all(replies)).toEqual(Array(100).fill(MIB));
  expect(mostUnsent).toBeLessThan(4 * MIB);
});

test("a backlog that does not move refuses calls, and the worker's results are still read", async () => {
  const { engine, client } = await connected();
  const release = deferred();
  engine.registerFunction("stuck", (_payload, { inOrder }) => inOrder("state-write", () => release.promise));
  client.send({ type: "registerfunction", id: "mine" });
  await client.call("echo", 1);
  const result = engine.call("mine");
  await expect.poll(() => client.frames.length).toBe(2);
  const replies = Array.from({ length: 50 }, () => client.call("stuck", "x".repeat(MIB)));
  client.send({ type: "invocationresult", invocation_id: client.frames[1].invocation_id, result: "heard" });
  expect(await result).toBe("heard");
  expect((await replies.at(-1)).error).toMatchObject({ code: "OVERLOADED", reason: "NOT_APPLIED" });
  release.resolve("applied");
  expect((await replies[0]).result).toBe("applied");
});
