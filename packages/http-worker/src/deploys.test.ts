import "@iii-ts/adapter-redis";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { channelsOf } from "@iii-ts/channels";
import { deferred } from "@iii-ts/core/protocol";
import { eventStream } from "@iii-ts/sdk";
import { describe, expect, test } from "vitest";
import { redisAdapter, sharedRedis } from "../../../test-support/fleet.ts";
import { hasRedis } from "../../../test-support/redis.ts";
import { hang } from "../../../test-support/test-engine.ts";
import { open, site, siteWithClock } from "../test-support/site.ts";

const answering = (body) => () => ({ body });
const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex");

function endless(signals = []) {
  return (_request, { signal }) => {
    signals.push(signal);
    return eventStream(
      (async function* () {
        yield { data: "first" };
        await hang();
      })(),
    );
  };
}

async function listenTo(url) {
  const { sent, response } = open(url);
  sent.end();
  const reply = await response;
  await once(reply, "readable");
  return reply;
}

test("replicas share a route, and one that leaves takes nothing with it", async () => {
  const { serve, worker, ask } = await site();
  const other = worker();
  await serve("GET /", answering("a"), { id: "f" });
  await other.serve("GET /", answering("b"), { id: "f" });
  const twice = async () => [(await ask("GET /")).body, (await ask("GET /")).body].sort();
  expect(await twice()).toEqual(["a", "b"]);
  await other.iii.shutdown();
  expect(await twice()).toEqual(["a", "a"]);
});

test("a new version takes a route over with another function and parameter, and a rollback gives it back", async () => {
  const { serve, worker, ask } = await site();
  const echo = ({ path_params }) => ({ body: path_params });
  await serve("GET /:id", echo, { id: "v1" });
  const next = worker();
  await next.serve("GET /:name", echo, { id: "v2" });
  expect((await ask("GET /7")).body).toEqual({ name: "7" });
  await next.iii.shutdown();
  expect((await ask("GET /7")).body).toEqual({ id: "7" });
});

test("a request between two workers waits for the next, and gets 503 once none is expected", async () => {
  const { worker, ask, waitOut, routes } = await siteWithClock();
  const [old, next] = [worker(), worker()];
  await old.serve("GET /", answering("old"));
  await old.iii.shutdown();
  const waiting = ask("GET /");
  await ask("GET /other");
  await next.serve("GET /", answering("next"));
  expect((await waiting).body).toBe("next");
  await next.iii.shutdown();
  await routes();
  expect(await waitOut(ask("GET /"))).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
});

test("an upload that outlasts its worker goes to the next", async () => {
  const { worker, base, record, status } = await siteWithClock();
  const [old, next] = [worker(), worker()];
  const seen = record("see", () => ({ action: "continue" }));
  const config = { id: "f", middleware_function_ids: ["see"] };
  await old.serve("POST /", answering("old"), config);
  const { sent, response } = open(base, { method: "POST" });
  sent.write("half");
  await expect.poll(() => seen).toHaveLength(1);
  await old.iii.shutdown();
  sent.end("done");
  await status("GET /other");
  await next.serve("POST /", answering("next"), config);
  expect(await text(await response)).toBe('"next"');
});

test("a shutdown answers the requests in hand, and waits for no event stream", async () => {
  const { serve, iii, base, ask, engine, routes } = await site({}, { shutdownTimeoutMs: 600_000 });
  const release = deferred();
  iii.route("GET /events", endless());
  const calls = await serve("GET /", () => release.promise);
  await routes();
  const events = await listenTo(`${base}/events`);
  const reply = ask("GET /", { headers: { connection: "keep-alive" } });
  await expect.poll(() => calls).toHaveLength(1);
  const stopped = engine.shutdown();
  await expect(text(events)).rejects.toThrow("aborted");
  release.resolve({ body: "done" });
  expect(await reply).toMatchObject({ body: "done", headers: { connection: "close" } });
  await stopped;
});

test("a worker's shutdown waits for no event stream either", async () => {
  const { worker, base } = await site();
  const { iii, routes } = worker({ shutdownTimeoutMs: 600_000 });
  iii.route("GET /", endless());
  await routes();
  const events = await listenTo(base);
  await Promise.all([iii.shutdown(), expect(text(events)).rejects.toThrow("aborted")]);
});

describe.skipIf(!hasRedis)("across engines", () => {
  const redis = sharedRedis();

  async function pair(options) {
    const adapter = redisAdapter(redis);
    return [await site({}, { adapter, ...options }), await site({}, { adapter, ...options })];
  }

  test("a route of one engine is served by the other, with its upload and its streamed reply", async () => {
    const [front, back] = await pair();
    const signals = [];
    back.iii.route("GET /events", endless(signals));
    const echo = back.iii.route("POST /echo", ({ stream }) => ({ body: stream() }));
    await expect.poll(() => front.status("POST /echo")).toBe(200);
    const pretty = '{\r\n\t"a": "\u2028"\n}\n';
    expect(
      (await front.ask("POST /echo", { body: pretty, headers: { "content-type": "application/json" } })).text,
    ).toBe(pretty);
    const bytes = randomBytes(3_000_000);
    const reply = await fetch(`${front.base}/echo`, { method: "POST", body: bytes });
    expect(hashOf(Buffer.from(await reply.arrayBuffer()))).toBe(hashOf(bytes));

    (await listenTo(`${front.base}/events`)).destroy();
    await expect.poll(() => signals[0].aborted).toBe(true);
    await expect.poll(() => [front, back].map(({ engine }) => channelsOf(engine).size)).toEqual([0, 0]);
    echo.unregister();
    await expect.poll(() => front.status("POST /echo")).toBe(404);
  });

  test("a route outlasts the engine that it was registered on, and no request fails", async () => {
    const [staying, leaving] = await pair({ shutdownTimeoutMs: 30_000 });
    const moving = leaving.worker({ address: [leaving.url, staying.url] });
    moving.iii.route("GET /", answering("ok"));
    const gone = leaving.worker();
    await gone.serve("POST /hook", undefined, { queue: "hooks", dedup_header: "id" });
    await gone.iii.shutdown();
    await expect.poll(() => staying.status("GET /")).toBe(200);
    const delivery = { headers: { id: "1" } };
    const { body: receipt } = await leaving.ask("POST /hook", delivery);

    const statuses = new Set();
    let hasStopped = false;
    void leaving.engine.shutdown().then(() => (hasStopped = true));
    while (!hasStopped) statuses.add(await staying.status("GET /"));
    expect([...statuses.add(await staying.status("GET /"))]).toEqual([200]);
    expect((await staying.ask("POST /hook", delivery)).body).toEqual({ ...receipt, duplicate: true });
  });

  test("the ends of a channel may be on any engine, and one that is cut off fails the other", async () => {
    const [home, away] = await pair();
    away.record("read", async ({ reader }) => String(await reader.readAll()));
    away.record("break", ({ writer }) => void writer.stream.write("half", () => writer.stream.destroy()));
    const [whole, broken] = [await home.iii.createChannel(), await home.iii.createChannel()];
    whole.writer.stream.end("all");
    await away.routes();
    const forged = { ...whole.readerRef, access_key: whole.writerRef.access_key };
    await expect(home.call("read", { reader: forged })).rejects.toThrow("CHANNEL_BROKEN");
    expect(await home.call("read", { reader: whole.readerRef })).toBe("all");
    await home.call("break", { writer: broken.writerRef });
    await expect(broken.reader.readAll()).rejects.toMatchObject({ code: "CHANNEL_BROKEN" });
    await expect.poll(() => [home, away].map(({ engine }) => channelsOf(engine).size)).toEqual([0, 0]);
  });
});
