import "@iii-ts/adapter-file";
import "@iii-ts/workflow-worker";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "@iii-ts/core";
import { defineWorkflow } from "@iii-ts/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { site, siteWithClock } from "../test-support/site.ts";

const HOUR = 3_600_000;

function onDisk() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-http-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  return { adapter: { name: "file", config: { file_path } } };
}

describe("a route with a queue", () => {
  test("it answers 202 with no worker and after a restart, and each job has the raw bytes", async () => {
    const options = onDisk();
    const first = await site({}, options);
    await first.serve("POST /hooks/:from", undefined, { id: "hook", queue: "hooks" });
    await first.iii.shutdown();
    const headers = { "content-type": "application/json" };
    const accepted = await first.ask("POST /hooks/a", { body: '{ "n":  1 }', headers });
    expect(accepted).toMatchObject({ status: 202, body: { messageReceiptId: expect.any(String) } });
    await first.engine.shutdown();

    const second = await site({}, options);
    expect(await second.status("POST /hooks/b", { body: Buffer.from([0xff, 0]) })).toBe(202);
    expect(await second.status("POST /hooks/c", { body: "{", headers })).toBe(400);
    const jobs = second.record("hook");
    await expect
      .poll(() => jobs)
      .toMatchObject([
        { path_params: { from: "a" }, body: { n: 1 }, raw_body_base64: btoa('{ "n":  1 }') },
        { path_params: { from: "b" }, body: null, raw_body_base64: "/wA=" },
      ]);
  });

  test("a repeated header gets the first receipt, also after its job has run, until the window ends", async () => {
    const { serve, ask, advance } = await siteWithClock();
    const config = { queue: "hooks", dedup_header: "X-Delivery", dedup_window: "1h", input: "body" };
    const jobs = await serve("POST /", undefined, config);
    const others = await serve("POST /other", undefined, config);
    const send = async (json, id, path = "/") =>
      (await ask(`POST ${path}`, { json, headers: id && { "x-delivery": id } })).body;
    const receipts = await Promise.all([send(1, "a"), send(1, "a"), send(1, "a")]);
    expect(receipts.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
    await expect.poll(() => jobs).toEqual([1]);
    expect(await send(2, "a")).toEqual({ messageReceiptId: receipts[0].messageReceiptId, duplicate: true });
    await Promise.all([send(3, "b"), send(4), send(4), send(5, "a", "/other")]);
    await expect.poll(() => [jobs.toSorted(), others]).toEqual([[1, 3, 4, 4], [5]]);
    await advance(HOUR + 1);
    expect(await send(6, "a")).not.toHaveProperty("duplicate");
  });

  test("its condition sees the raw bytes, and nothing is stored that a guard could not check", async () => {
    const { serve, record, status, iii, engine, waitOut } = await siteWithClock();
    record("signed", ({ raw_body_base64 }) => atob(raw_body_base64) === "good");
    await serve("POST /", undefined, { queue: "hooks", condition_function_id: "signed" });
    expect([await status("POST /", { body: "good" }), await status("POST /", { body: "bad" })]).toEqual([202, 422]);
    await iii.shutdown();
    await expect.poll(() => engine.sessions.size).toBe(0);
    expect(await waitOut(status("POST /", { body: "good" }))).toBe(503);
  });

  test("what the queue refuses is the client's fault, and a queue that cannot exist refuses the route", async () => {
    const queue_configs = { ordered: { type: "fifo", message_group_field: "customer" } };
    const queues = { "iii-queue": { adapter: "memory", max_value_bytes: 100, queue_configs } };
    const { serve, status } = await site({}, { workers: queues });
    await serve("POST /", undefined, { queue: "ordered", input: "body" });
    expect(await status("POST /", { json: { customer: 1 } })).toBe(202);
    expect(await status("POST /", { json: {} })).toBe(400);
    expect(await status("POST /", { json: { customer: "x".repeat(100) } })).toBe(413);
    expect(await status("POST /", { body: "customer=1" })).toBe(415);

    for (const lacking of ["iii-queue", "iii-state"]) {
      const { serve, status, errors } = await site({}, { workers: { [lacking]: undefined } });
      await serve("POST /", undefined, { queue: "hooks" });
      await serve("GET /plain");
      expect(errors).toMatchObject([{ message: expect.stringContaining(lacking) }]);
      expect([await status("POST /"), await status("GET /plain")]).toEqual([404, 200]);
    }
  });
});

describe("a stored route is retired", () => {
  const hook = { id: "hook", queue: "hooks" };

  test("when the last of its workers unregisters it", async () => {
    const { serve, worker, status, routes } = await site();
    const other = worker();
    const [first, second] = [await serve("POST /", undefined, hook), await other.serve("POST /", undefined, hook)];
    second.trigger.unregister();
    await other.routes();
    expect(await status("POST /")).toBe(202);
    first.trigger.unregister();
    expect([await routes(), await status("POST /")]).toEqual([[], 404]);
  });

  test("when its function has come back without it, but not when it was another worker's", async () => {
    const { worker, record, status, routes, advance } = await siteWithClock();
    const old = worker();
    record("shared");
    old.bind("http", "shared", { api_path: "/kept", http_method: "POST", queue: "hooks" });
    await old.serve("POST /dropped", undefined, hook);
    await old.iii.shutdown();
    record("hook");
    await expect.poll(routes).toMatchObject([{ held: false }, { held: false }]);
    await advance(30_000);
    expect(await routes()).toMatchObject([{ api_path: "/kept" }]);
    expect([await status("POST /dropped"), await status("POST /kept")]).toEqual([404, 202]);
  });

  test("after offline_retention, which a held route outlasts", async () => {
    const { worker, serve, routes, advance } = await siteWithClock({ offline_retention: "1h" });
    const gone = worker();
    await gone.serve("POST /gone", undefined, hook);
    await gone.serve("POST /plain");
    await serve("POST /held", undefined, { id: "other", queue: "hooks" });
    await gone.iii.shutdown();
    const paths = async () => (await routes()).map(({ api_path }) => api_path);
    await advance(HOUR - 1000);
    await expect.poll(paths).toEqual(["/gone", "/held"]);
    await advance(120_000);
    expect(await paths()).toEqual(["/held"]);
  });

  test("by an operator, once no worker holds it", async () => {
    const { serve, iii, engine, status } = await site();
    await serve("POST /a/:id", undefined, hook);
    const retire = () => engine.call("engine::http::retire", { http_method: "POST", api_path: "a/:any" });
    await expect(retire()).rejects.toMatchObject({ code: "ROUTE_HELD" });
    await iii.shutdown();
    await expect.poll(() => engine.sessions.size).toBe(0);
    expect([await retire(), await status("POST /a/1")]).toEqual([{ retired: true }, 404]);
    await expect(retire()).rejects.toMatchObject({ code: "NOT_FOUND" });
  });
});

describe("a route to a workflow", () => {
  const checkout = defineWorkflow("checkout", { input: z.object({ item: z.string() }) });
  const withWorkflows = (options) => site({}, { ...options, workers: { "iii-workflow": {} } });

  test("it starts one run for each value of its header, also with no worker and after a restart", async () => {
    const options = onDisk();
    const first = await withWorkflows(options);
    first.iii.handle(checkout, ({ item }) => `${item} sold`);
    first.iii.route("POST /orders", { start: checkout, dedup_header: "Idempotency-Key" });
    await first.routes();
    const order = ({ ask }, item, key) => ask("POST /orders", { json: { item }, headers: { "idempotency-key": key } });
    const pen = await order(first, "pen", "a");
    expect(pen).toMatchObject({ status: 202, body: { id: expect.any(String), duplicate: false } });
    expect(await first.iii.run(checkout, pen.body.id).result()).toBe("pen sold");
    expect(await order(first, 7, "b")).toMatchObject({
      status: 400,
      body: { error: { code: "VALIDATION_FAILED", message: expect.stringMatching(/^The .*item/) } },
    });
    await first.iii.shutdown();
    await first.engine.shutdown();

    const second = await withWorkflows(options);
    expect((await order(second, "pen", "a")).body).toEqual({ id: pen.body.id, duplicate: true });
    const ink = await order(second, "ink", "b");
    second.iii.handle(checkout, ({ item }) => `${item} sold`);
    expect(await second.iii.run(checkout, ink.body.id).result()).toBe("ink sold");
  });

  test("a plain trigger is enough, also one that comes before its workflow", async () => {
    const { iii, bind, routes, ask } = await withWorkflows();
    const hook = defineWorkflow("hook");
    bind("http", "hook", { api_path: "/:from", http_method: "POST" });
    iii.handle(hook, ({ path_params, raw_body_base64 }) => [path_params.from, atob(raw_body_base64)]);
    await routes();
    const { status, body } = await ask("POST /shop", { body: "paid" });
    expect([status, await iii.run(hook, body.id).result()]).toEqual([202, ["shop", "paid"]]);
  });

  test("it is refused by an engine without workflows", async () => {
    const { iii, errors } = await site();
    iii.route("POST /", { start: checkout });
    await expect.poll(() => errors).toMatchObject([{ message: expect.stringContaining("iii-workflow") }]);
  });
});
