import "@iii-ts/adapter-file";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "@iii-ts/core";
import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { recorded } from "../../../test-support/embedded-engine.ts";
import { reservePort } from "../../../test-support/ports.ts";
import { fail } from "../../../test-support/test-engine.ts";
import { SOON, streamEngine } from "../test-support/streams.ts";

const range = (length) => Array.from({ length }, (_, index) => index);
const increment = [{ type: "increment", path: "n", by: 1 }];

function onFiles() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  return { state: { adapter: { name: "file", config: { file_path } } } };
}

/** Storage for `createStream`. */
function storage(items = new Map()) {
  return {
    get: async ({ item_id }) => items.get(item_id),
    async set({ item_id, data }) {
      const old_value = items.get(item_id);
      items.set(item_id, data);
      return { old_value, new_value: data };
    },
    async delete({ item_id }) {
      const old_value = items.get(item_id);
      items.delete(item_id);
      return { old_value };
    },
    list: async () => [...items.values()],
    listGroups: async () => ["theirs"],
  };
}

describe("the functions", () => {
  test("reply as iii's do", async () => {
    const { call, set } = await streamEngine();
    expect(await call("get", { item_id: "a" })).toBeUndefined();
    expect(await set("a", { n: 1 })).toEqual({ old_value: null, new_value: { n: 1 } });
    expect(await call("update", { item_id: "a", ops: increment })).toEqual({
      old_value: { n: 1 },
      new_value: { n: 2 },
    });
    await set("b", null);
    expect(await call("get", { item_id: "b" })).toBeNull();
    expect(await call("list")).toEqual([{ n: 2 }, null]);
    expect(await call("send", { type: "ping", data: 1 })).toBeNull();
    expect(await call("delete", { item_id: "a" })).toEqual({ old_value: { n: 2 } });
    expect(await call("delete", { item_id: "a" })).toEqual({ old_value: null });
  });

  test("keep names apart whatever they hold, in every shard, and list only what has items", async () => {
    const { engine, call, set } = await streamEngine({ state: { adapter: "memory", shards: 4 } });
    const places = [
      ["a", "b:c"],
      ["a:b", "c"],
      ["a", "b"],
      ["a", 'b","x'],
      ["c", ""],
    ];
    for (const [stream_name, group_id] of places) await set("x", [stream_name, group_id], { stream_name, group_id });
    await Promise.all(range(450).map((n) => set(`${n}`, n, { stream_name: "big", group_id: n < 440 ? "m" : `z${n}` })));
    await set("gone", 1, { stream_name: "empty" });
    await call("delete", { stream_name: "empty", item_id: "gone" });
    for (const [stream_name, group_id] of places)
      expect(await call("list", { stream_name, group_id })).toEqual([[stream_name, group_id]]);
    expect(await engine.call("stream::list_all", {})).toEqual({
      count: 4,
      stream: [
        { id: "a", groups: ["b", 'b","x', "b:c"] },
        { id: "a:b", groups: ["c"] },
        { id: "big", groups: ["m", ...range(10).map((n) => `z${440 + n}`)] },
        { id: "c", groups: [""] },
      ],
    });
  });

  test.each([
    ["set", { item_id: "a" }, "deserialization_error"],
    ["set", { item_id: "a", value: 1 }, "deserialization_error"],
    ["get", { item_id: "a".repeat(1024) }, "NAME_TOO_LONG"],
    ["list", { stream_name: "a\0" }, "INVALID_NAME"],
    ["send", { type: "t", data: "x".repeat(200) }, "VALUE_TOO_LARGE"],
  ])("refuse a bad %s (%#)", async (name, request, code) => {
    const { call } = await streamEngine({ state: { adapter: "memory", max_value_bytes: 100 } });
    await expect(call(name, request)).rejects.toMatchObject({ code });
  });

  test("leave state and its triggers alone", async () => {
    const { engine, set } = await streamEngine();
    const changes = recorded(engine, "changed");
    await engine.registerTrigger({ type: "state", function_id: "changed", config: { queue_config: { type: "fifo" } } });
    await set("a", 1);
    await engine.call("state::set", { scope: "own", key: "k", value: 1 });
    await expect.poll(() => changes.map(({ scope }) => scope), SOON).toEqual(["own"]);
    expect(await engine.call("state::list_groups", {})).toEqual({ groups: ["own"] });
    await expect(engine.call("state::list", { scope: "__iii__:streams/s" })).rejects.toThrow("stream::");
  });

  test("are typed and checked in the SDK", async () => {
    const todos = (await (await streamEngine()).worker()).stream("todos", z.object({ n: z.number() }));
    const seen = [];
    todos.onChange("seen", ({ event }) => void seen.push(event.type));
    await expect(todos.set("g", "a", { n: "1" })).rejects.toMatchObject({ code: "VALIDATION_FAILED" });
    await todos.set("g", "a", { n: 1 });
    await expect(todos.update("g", "a", [{ type: "append", path: "n", value: 1 }])).rejects.toThrow("Nothing was");
    expect(await todos.update("g", "a", increment)).toEqual({ n: 2 });
    expect([await todos.list("g"), await todos.listGroups()]).toEqual([[{ n: 2 }], ["g"]]);
    expect([await todos.delete("g", "a"), await todos.get("g", "a")]).toEqual([true, undefined]);
    await expect.poll(() => seen, SOON).toEqual(["create", "update", "delete"]);
  });
});

describe("a stream trigger", () => {
  test.each([
    [{}, ["g/a", "g/b", "h/a", "g/null"]],
    [{ group_id: "g", item_id: "" }, ["g/a", "g/b", "g/null"]],
    [{ item_id: "a" }, ["g/a", "h/a"]],
    [{ group_id: "g", item_id: "a" }, ["g/a"]],
    [{ condition_function_id: "isNotB" }, ["g/a", "h/a", "g/null"]],
  ])("with %j gets %j", async (filter, wanted) => {
    const { engine, call, set } = await streamEngine({ state: { adapter: "memory", shards: 2 } });
    const frames = recorded(engine, "changed");
    engine.registerFunction("isNotB", ({ id }) => id !== "b");
    const config = { stream_name: "s", ...filter, queue_config: { type: "fifo" } };
    await engine.registerTrigger({ type: "stream", function_id: "changed", config });
    await set("a", 1, { stream_name: "other" });
    await Promise.all([set("a", 1), set("b", 2)]);
    await set("a", 3, { group_id: "h" });
    await call("send", { type: "ping" });
    await call("delete", { item_id: "a" });
    await expect.poll(() => frames.map(({ groupId, id }) => `${groupId}/${id}`), SOON).toEqual([...wanted, "g/a"]);
    const frame = { type: "stream", streamName: "s", groupId: "g", id: "a", event: { type: "create", data: 1 } };
    expect(frames[0]).toEqual({ ...frame, timestamp: expect.toSatisfy(Number.isInteger) });
  });

  test("collects while its worker is away, through a restart", async () => {
    const config = onFiles();
    const seen = [];
    const register = (iii) => iii.stream("s").onChange("changed", ({ event }) => void seen.push(event.data));
    const first = await streamEngine(config);
    await (await first.worker(register)).shutdown();
    for (const n of range(3)) await first.set("a", n);
    await first.engine.shutdown();
    await (await streamEngine(config)).worker(register);
    await expect.poll(() => seen, SOON).toEqual([0, 1, 2]);
  });

  test("is refused without a stream", async () => {
    const { engine } = await streamEngine();
    await expect(engine.registerTrigger({ type: "stream", function_id: "f", config: {} })).rejects.toThrow(
      "stream_name",
    );
  });
});

describe("overrides", () => {
  test("replace the storage, feed the sync and fire events", async () => {
    const { engine, call, set, worker, browser } = await streamEngine();
    await worker((iii) => iii.createStream("s", storage(new Map([["a", "theirs"]]))));
    const client = await browser();
    expect(await client.join()).toEqual({ type: "sync", data: ["theirs"] });
    await set("a", 1);
    await set("b", 2);
    await call("delete", { item_id: "none" });
    await call("delete", { item_id: "a" });
    await client.eventAt(3);
    expect(client.events().slice(1)).toEqual([
      { type: "update", data: 1 },
      { type: "create", data: 2 },
      { type: "delete", data: 1 },
    ]);
    expect(await engine.call("stream::list_groups", { stream_name: "s" })).toEqual(["theirs"]);
    await expect(call("update", { item_id: "b", ops: [] })).rejects.toThrow("Register stream::update(s)");
    const unregister = engine.registerFunction("stream::set(t)", () => "ok");
    await expect(set("a", 1, { stream_name: "t" })).rejects.toMatchObject({ code: "JSON_ERROR" });
    unregister();
    await expect.poll(() => set("a", 1, { stream_name: "t" }), SOON).toEqual({ old_value: null, new_value: 1 });
  });

  test("are not replaced by the engine's storage while their worker is away", async () => {
    const config = onFiles();
    const first = await streamEngine(config);
    await first.worker((iii) => iii.createStream("s", storage()));
    await first.engine.shutdown();
    const { engine, set } = await streamEngine(config);
    engine.expectedWorkers.waitMs = () => 0;
    await expect(set("a", 1)).rejects.toThrow("stream::forget");
    expect(await engine.call("stream::forget", { function_id: "stream::set(s)" })).toEqual({ forgotten: true });
    expect(await set("a", 1)).toEqual({ old_value: null, new_value: 1 });
  });
});

describe("the socket", () => {
  test("sends a sync, then each event that matches, until a leave", async () => {
    const { call, set, browser } = await streamEngine();
    await set("a", 1);
    const [group, item] = [await browser(), await browser()];
    await group.join();
    await item.join("g", "b");
    await set("b", 2);
    await set("b", 0, { group_id: "h" });
    await call("update", { item_id: "b", ops: increment });
    await call("send", { type: "all", data: 3 });
    await call("send", { type: "one", id: "b" });
    await call("delete", { item_id: "b" });
    const [created, one, deleted] = [
      { type: "create", data: 2 },
      { type: "event", event: { type: "one", data: null } },
      { type: "delete", data: 2 },
    ];
    const all = { type: "event", event: { type: "all", data: 3 } };
    await expect.poll(group.events, SOON).toEqual([{ type: "sync", data: [1] }, created, all, one, deleted]);
    await expect.poll(item.events, SOON).toEqual([{ type: "sync", data: null }, created, one, deleted]);
    expect(group.frames.map(({ id }) => id)).toEqual([null, "b", null, "b", "b"]);
    group.send("leave", { subscriptionId: "g/" });
    await group.join("h");
    await set("a", 4);
    await set("b", 5, { group_id: "h" });
    expect(await group.eventAt(6)).toEqual({ type: "update", data: 5 });
  });

  test("joins in the middle of writes to a group of several pages, with rising timestamps", async () => {
    const { set, call, browser } = await streamEngine();
    await Promise.all(range(2500).map((n) => set(`filler${n}`, 0)));
    let isWriting = true;
    const writes = (async () => {
      const step = (item_id) => call("update", { item_id, ops: increment });
      while (isWriting) await Promise.all(["a", "z", "a", "z"].map(step));
      return call("get", { item_id: "a" });
    })();
    const client = await browser();
    const { data } = await client.join();
    await client.eventAt(40);
    isWriting = false;
    const [from, to] = [data[0].n, (await writes).n];
    expect(data.at(-1).n).toBe(from);
    const counts = () => client.frames.filter(({ id }) => id === "a").map(({ event }) => event.data.n);
    await expect.poll(counts, SOON).toEqual(range(to - from).map((n) => from + n + 1));
    expect(client.frames.filter(({ timestamp }, at) => timestamp <= client.frames[at - 1]?.timestamp)).toEqual([]);
    expect(client.frames.at(-1).timestamp).toBeLessThan(Date.now() + 1000);
  });

  test("cuts off a client that does not read, and serves the others meanwhile", async () => {
    const { set, browser, warnings } = await streamEngine();
    const [slow, quick] = [await browser(), await browser()];
    await Promise.all([slow.join(), quick.join()]);
    slow.socket.pause();
    for (let sent = 1; warnings.length === 0 && sent < 60; sent++) {
      await set("a", "x".repeat(2 ** 20));
      await quick.eventAt(sent);
    }
    expect(warnings).toEqual([{ message: expect.stringContaining("too far behind") }]);
    slow.socket.resume();
    expect(await slow.closed).toBe(1006);
    expect(quick.socket.readyState).toBe(1);
  });

  test("answers a bad frame with an error, and goes on", async () => {
    const client = await (await streamEngine()).browser();
    client.socket.send("{");
    client.send("join", { subscriptionId: "1", streamName: "s", groupId: 7 });
    await client.eventAt(1);
    expect(client.frames.map(({ error }) => error.code)).toEqual(["deserialization_error", "deserialization_error"]);
    expect(client.frames[1].error.message).toContain("groupId");
    expect((await client.join()).type).toBe("sync");
  });

  test("listens on loopback, for local pages and listed ones", async () => {
    const { socketUrl, browser } = await streamEngine({ stream: { allowed_origins: ["https://app.example"] } });
    expect(socketUrl).toMatch(/^ws:\/\/127\.0\.0\.1:/);
    const from = (origin, host = "localhost") => browser({ origin, headers: { host } });
    for (const origin of ["http://localhost:5173", "http://[::1]:3000", "http://a.localhost", "https://app.example"])
      await from(origin);
    await from("http://192.0.2.7:5173", "192.0.2.7:3112");
    await from("https://app.example", "streams.example");
    for (const origin of ["https://other.example", "null", "http://localhost.other.example", "http://192.0.2.7"])
      await expect(from(origin)).rejects.toThrow("403");
    await expect(from("http://rebound.example:3112", "rebound.example:3112")).rejects.toThrow("403");
    await (await streamEngine({ stream: { allowed_origins: ["*"] } })).browser({ origin: "https://other.example" });
  });
});

describe("authorisation", () => {
  test("lets in only what the auth function approves, and hands its context on", async () => {
    const { engine, browser, worker } = await streamEngine({ stream: { auth_function: "auth" } });
    await expect(browser()).rejects.toThrow("503");
    const answers = { nothing: () => {}, no: () => false, refusal: () => ({ unauthorized: true }), error: fail };
    const requests = recorded(engine, "auth", ({ query_params: { as } }) =>
      (answers[as[0]] ?? (() => ({ context: as[0] })))(),
    );
    for (const name of Object.keys(answers)) await expect(browser({}, `/?as=${name}`)).rejects.toThrow("401");
    const calls = [];
    await worker((iii) => {
      iii.stream("s").onJoin("join", (join) => calls.push(join) && join.group_id === "g");
      iii.stream("s").onLeave("leave", (leave) => calls.push(leave));
    });
    const client = await browser({ headers: { cookie: "c" } }, "/?as=a%40b");
    expect(requests.at(-1)).toMatchObject({
      path: "/",
      headers: { cookie: "c" },
      addr: expect.stringMatching(/^127\./),
    });
    expect([await client.join("secret"), await client.join()]).toEqual([
      { type: "unauthorized" },
      { type: "sync", data: [] },
    ]);
    client.socket.close();
    const member = { subscription_id: "g/", stream_name: "s", group_id: "g", id: null, context: "a@b" };
    await expect.poll(() => calls.slice(1), SOON).toEqual([member, member]);
  });

  test.each([
    [() => {}, "sync"],
    [() => ({ unauthorized: false }), "sync"],
    [() => ({ unauthorized: "yes" }), "unauthorized"],
    [() => false, "unauthorized"],
    [() => fail(), "unauthorized"],
  ])("a join handler %s gives %s", async (handler, type) => {
    const { engine, browser } = await streamEngine();
    engine.registerFunction("join", handler);
    await engine.registerTrigger({ type: "stream:join", function_id: "join", config: { stream_name: "other" } });
    expect((await (await browser()).join()).type).toBe(type);
  });

  test.each([
    ["with state", {}],
    ["in memory", { state: { adapter: "memory", scopes: ["__iii__:streams*"] } }],
  ])("refuses joins while a handler is offline, also after a restart with streams %s", async (_, more) => {
    const config = { ...onFiles(), more };
    const first = await streamEngine(config);
    const worker = await first.worker((iii) => iii.stream("s").onJoin("join", () => true));
    await expect(first.engine.call("stream::forget", { function_id: "join" })).rejects.toThrow("Stop it first");
    await worker.shutdown();
    expect(await (await first.browser()).join()).toEqual({ type: "unauthorized" });
    await first.engine.shutdown();
    const { engine, browser, warnings } = await streamEngine(config);
    const client = await browser();
    expect([await client.join(), await client.closed]).toEqual([{ type: "unauthorized" }, 1013]);
    expect(warnings).toMatchObject([{ function_id: "join", error: expect.stringContaining("stream::forget") }]);
    await engine.call("stream::forget", { function_id: "join" });
    expect((await (await browser()).join()).type).toBe("sync");
  });

  test("holds back those who joined before a handler came, and lets all in once it is unregistered", async () => {
    const { engine, set, browser } = await streamEngine();
    const client = await browser();
    await client.join();
    const answer = deferred();
    engine.registerFunction("join", () => answer.promise);
    const trigger = await engine.registerTrigger({ type: "stream:join", function_id: "join" });
    await set("a", "secret");
    answer.resolve({ unauthorized: true });
    expect(await client.eventAt(1)).toEqual({ type: "unauthorized" });
    trigger.unregister();
    await expect.poll(client.join, SOON).toEqual({ type: "sync", data: ["secret"] });
  });

  test("runs the leave handlers when the engine stops", async () => {
    const { engine, browser, worker } = await streamEngine();
    const left = [];
    await worker((iii) => iii.stream("s").onLeave("leave", ({ group_id }) => left.push(group_id)));
    const client = await browser();
    await client.join();
    await engine.shutdown();
    expect([await client.closed, left]).toEqual([1001, ["g"]]);
  });
});

test("a bridge uses another engine's items, events and triggers", async () => {
  const home = await streamEngine();
  await home.set("a", 1);
  const { set, browser, worker } = await streamEngine({ stream: { bridge_url: home.url } });
  const seen = [];
  const register = (iii) => iii.stream("s").onChange("changed", ({ event }) => void seen.push(event.data));
  const first = await worker(register);
  const client = await browser();
  await client.join();
  await set("a", 2);
  await expect.poll(() => seen, SOON).toEqual([2]);
  await first.shutdown();
  await home.set("a", 3);
  await expect.poll(() => client.events().map(({ data }) => data), SOON).toEqual([[1], 2, 3]);
  await worker(register);
  await expect.poll(() => seen.at(-1), SOON).toBe(3);
  await expect(set("a", "x".repeat(9 * 2 ** 20))).rejects.toMatchObject({ code: "VALUE_TOO_LARGE" });
});

test("a bridge to its own engine fails its calls", async () => {
  const port = await reservePort();
  const more = { "modules::worker::WorkerModule": { port } };
  const { set } = await streamEngine({ more, stream: { bridge_url: `ws://127.0.0.1:${port}` } });
  await expect(set("a", 1)).rejects.toThrow("loop");
});
