import { z } from "@iii-ts/core";
import { RUN_LIMITS } from "@iii-ts/core/protocol";
import { defineWorkflow, NoRetryError } from "@iii-ts/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  diary,
  fail,
  flow,
  restartableEngine,
  statusOf,
  withWorkflows,
  workflowEngine,
} from "../test-support/workflows.ts";

async function recordsIn({ backends }) {
  const keys = [];
  for await (const { key } of backends[0].adapter.list("__iii__/workflows", "")) keys.push(key);
  return keys;
}

describe("starting", () => {
  test("the same id gives the same run for as long as that is kept", async () => {
    const { run, start, clock } = await workflowEngine();
    const first = await run((input) => input, "first", { id: "one" });
    await clock.advance(7 * 24 * 3_600_000 - 1);
    const second = await start("second", { id: "one" });
    expect([first.duplicate, second.duplicate, await second.result()]).toEqual([false, true, "first"]);
    await clock.advance(1);
    expect(await first.get()).toBeUndefined();
    expect(await (await start("third", { id: "one" })).result()).toBe("third");
  });

  test("runs with one key take turns, in order, from start to end", async () => {
    const { iii, serve, settle, clock } = await workflowEngine();
    const { log, note } = diary();
    serve(async (name, run) => {
      await run.step("begin", note(`${name}<`), { undo: note(`${name} undone`) });
      await run.sleep("nap", "1m");
      if (name === "b") throw new NoRetryError("no");
      await run.step("end", note(`${name}>`));
    });
    const [, , c, d] = await Promise.all(["a", "b", "c", "d"].map((name) => iii.start(flow, name, { key: "ann" })));
    await iii.start(flow, "x", { key: "bob" });
    await settle();
    expect(await d.get()).toMatchObject({ status: "waiting", waiting_for: [{ kind: "turn", name: "ann" }] });
    expect(log).toEqual(["a<", "x<"]);
    await c.cancel();
    await clock.advance("1h");
    expect(log.filter((line) => line[0] !== "x")).toEqual(["a<", "a>", "b<", "b undone", "d<", "d>"]);
  });

  test("a transaction starts a run with its writes, or not at all", async () => {
    const { iii, serve } = await workflowEngine();
    const orders = iii.scope("orders");
    serve((id, run) => run.step("read", () => orders.get(id)));
    const place = (id, options) =>
      iii.transaction((tx) => {
        tx.set(orders, "1", id, { if_version: null });
        return tx.start(flow, "1", { id });
      }, options);
    const { value: handle } = await place("first", { idempotency_key: "k" });
    expect(await handle.result()).toBe("first");
    expect((await place("replayed", { idempotency_key: "k" })).replayed).toBe(true);
    await expect(place("refused")).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
    expect(await Promise.all(["replayed", "refused"].map((id) => iii.run(flow, id).get()))).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("a trigger starts one run for each event, however often that is delivered", async () => {
    const { iii, serve, call, clock } = await workflowEngine();
    const inputs = [];
    const worker = serve((input, run) =>
      run.step("note", () => inputs.push(input.new_value ?? input.trigger ?? input)),
    );
    worker.registerTrigger({ type: "state", function_id: "flow", config: { scope: "orders" } });
    worker.registerTrigger({ type: "cron", function_id: "flow", config: { expression: "0 * * * *" } });
    await clock.advance(0);
    await iii.scope("orders").set("1", "state");
    await clock.advance("1h");
    const deliver = () => iii.trigger({ function_id: "flow", payload: "job", metadata: { job_id: "j" } });
    expect([await deliver(), await deliver()]).toEqual([false, true].map((duplicate) => ({ id: "j", duplicate })));
    await clock.advance(0);
    expect(inputs).toEqual(["state", "cron", "job"]);
    expect((await call("workflow::list", { workflow: "flow" })).runs).toHaveLength(3);
  });

  test("bad requests are refused with their cause", async () => {
    const { iii, call } = await workflowEngine();
    const refusal = (name, request) => call(`workflow::${name}`, { workflow: "w", ...request }).catch((e) => e.message);
    expect(await refusal("start", { imput: 1 })).toMatch(/imput/);
    expect(await refusal("start", { id: "a\0" })).toMatch(/INVALID_NAME/);
    expect(await refusal("start", { id: "x".repeat(513) })).toMatch(/NAME_TOO_LONG/);
    expect(await refusal("start", { input: "x".repeat(RUN_LIMITS.valueBytes) })).toMatch(/VALUE_TOO_LARGE/);
    expect(await refusal("list", { status: "sleeping" })).toMatch(/waiting/);
    for (const name of ["chore", "change"]) expect(await refusal(name, {})).toMatch(/engine's own jobs/);
    const typed = defineWorkflow("w", { input: z.number() });
    await expect(iii.start(typed, "1")).rejects.toMatchObject({ code: "VALIDATION_FAILED" });
    expect(await call("workflow::definitions", {})).toEqual({ workflows: [] });
  });
});

describe("failure", () => {
  test("a step's error that leaves the workflow runs the undos in reverse, durably and with retries", async () => {
    const { iii, serve, start, replace, clock } = await workflowEngine();
    const { log, note, undoable } = diary();
    const stock = iii.scope("stock");
    const code = async (_, run) => {
      await run.transaction("reserve", (tx) => tx.set(stock, "held", 1) ?? "held", {
        undo: (tx, key) => tx.delete(stock, key),
      });
      await undoable(run, "a");
      await run.step("flaky", note("flaky"), {
        undo: (_, { attempt }) => (attempt < 5 ? fail() : log.push("undo flaky")),
      });
      await undoable(run, "b");
      await run.step("ship", () => fail("no carrier"), { max_retries: 1, undo: note("undo ship") });
    };
    const worker = serve(code);
    const handle = await start();
    // The run is undone even though the new code would not fail.
    await replace(worker, (input, run) => code(input, run).catch(() => run.step("more", note("more"))));
    await clock.advance("1m");
    expect(log).toEqual(["a", "flaky", "b", "undo b", "undo flaky", "undo a"]);
    expect(await stock.get("held")).toBeUndefined();
    await expect(handle.result()).rejects.toMatchObject({ code: "RUN_FAILED", cause: { message: "no carrier" } });
  });

  test("any other error pauses the run, which resumes when asked or when its function has changed", async () => {
    const { serve, start, replace, settle } = await workflowEngine();
    const { log, undoable } = diary();
    const settings = {};
    const code = (input, run) => undoable(run, input).then(() => settings[input].value);
    let worker = serve(code);
    const [first, second] = [await start("a"), await start("b")];
    expect(await first.get()).toMatchObject({
      status: "paused",
      error: { name: "TypeError", stack: expect.any(String) },
    });
    settings.a = { value: 1 };
    worker = await replace(worker, code);
    expect([await first.resume(), await first.result(), await statusOf(second)]).toEqual([true, 1, "paused"]);
    serve((input, run) => undoable(run, input).then(() => "fixed"));
    await settle();
    expect(await statusOf(second)).toBe("paused");
    await worker.shutdown();
    expect([await second.result(), log]).toEqual(["fixed", ["a", "b"]]);
  });

  test("an undo that keeps failing pauses the run, and gets new attempts", async () => {
    const { run, clock } = await workflowEngine();
    let attempts = 0;
    const handle = await run(async (_, run) => {
      await run.step("charge", () => {}, { undo: () => ++attempts > 11 || fail("bank closed") });
      throw new NoRetryError("Not approved");
    });
    await clock.advance("1h");
    expect([attempts, await handle.get()]).toMatchObject([10, { status: "paused", error: { code: "UNDO_FAILED" } }]);
    await handle.resume();
    await clock.advance("1h");
    expect(await handle.get()).toMatchObject({ status: "failed", error: { message: "NO_RETRY: Not approved" } });
  });

  test("a paused run can be cancelled, unless its bug hides an undo", async () => {
    const { serve, start, replace, settle } = await workflowEngine();
    const { log, undoable } = diary();
    const worker = serve((input, run) => undoable(run, input).then(() => fail()));
    const [first, second] = [await start("a"), await start("b")];
    await first.cancel();
    await settle();
    await replace(worker, () => fail());
    await second.cancel();
    await settle();
    expect([await statusOf(first), await second.get()]).toMatchObject([
      "cancelled",
      { status: "paused", cancelling: true },
    ]);
    expect(log).toEqual(["a", "b", "undo a"]);
  });

  test("a restart keeps the results before a step, but none that was undone", async () => {
    const { run, settle, clock } = await workflowEngine();
    const { log, note, undoable } = diary();
    const keys = new Set();
    let isBroken = true;
    const handle = await run(async (_, run) => {
      await run.step("quote", note("quote"));
      await undoable(run, "charge");
      await run.sleep("nap", 1);
      return run.step("ship", ({ key }) => (keys.add(key) && isBroken ? fail() : "shipped"), { max_retries: 1 });
    });
    await expect(handle.restart()).rejects.toMatchObject({ code: "RUN_NOT_ENDED" });
    await clock.advance(1);
    await expect(handle.restart({ from: "shop" })).rejects.toMatchObject({ code: "STEP_NOT_FOUND" });
    isBroken = false;
    await handle.restart({ from: "ship" });
    await clock.advance(1);
    expect([await handle.result(), log.splice(0)]).toEqual(["shipped", ["quote", "charge", "undo charge", "charge"]]);
    await handle.restart({ from: "ship" });
    await settle();
    expect([await statusOf(handle), log, keys.size]).toEqual(["done", [], 3]);
    await handle.restart();
    await clock.advance("8d");
    expect(log).toEqual(["quote", "charge"]);
  });
});

describe("keeping", () => {
  test("the space of ended runs returns after the retention", async () => {
    const { iii, serve, start, clock, engine, call } = await workflowEngine({ workflow: { retention: "1h" } });
    serve(async (round, run) => {
      await run.race([run.waitUntil("state", { name: "s" }, "k", Boolean), run.waitFor("x", { timeout: "9d" })]);
      return round === 1 ? run.continueWith(2) : Promise.all(Array.from({ length: 600 }, () => run.step("s", () => 1)));
    });
    const handles = [await start(1, { key: "k" }), await start(2, { key: "k" })];
    await handles[0].signal("x", 1, { idempotency_key: "once" });
    await iii.scope("s").set("k", true);
    await Promise.all(handles.map((handle) => handle.result()));
    await clock.advance("1h");
    expect(await recordsIn(engine)).toEqual(["d/flow"]);
    expect((await call("engine::queue::overview", {})).inboxes.filter(({ delayed }) => delayed)).toEqual([]);
  });

  test("a trigger that a stopped engine kept for waits on state ends with the next, and so does its backlog", async () => {
    const restart = restartableEngine();
    const first = withWorkflows(await restart());
    const handle = await first.run((_, run) => run.waitUntil("open", { name: "doors" }, "front", Boolean));
    await first.iii.scope("doors").set("front", true);
    await handle.result();
    const queue = "state:workflow::change";
    await first.call("iii::queue::pause", { queue });
    await first.iii.scope("doors").set("front", false);
    const binding = async ({ call }) =>
      (await call("engine::queue::overview", {})).inboxes.find(({ name }) => name === queue);
    expect(await binding(first)).toMatchObject({ waiting: 1 });
    const second = await restart();
    await expect.poll(async () => (await binding(second))?.waiting ?? 0).toBe(0);
    await second.iii.scope("doors").set("front", true);
    expect((await binding(second))?.waiting ?? 0).toBe(0);
  });

  test("limits refuse what is written, lose no other step, and leave the run readable", async () => {
    const { run, start, serve } = await workflowEngine({ patienceMs: 5000 });
    const values = { large: "x".repeat(RUN_LIMITS.valueBytes), map: new Map() };
    const large = await run(
      (input, run) => Promise.all([run.step("a", () => values[input]), run.step("b", () => 1)]),
      "large",
    );
    expect(await large.get()).toMatchObject({ status: "paused", steps: 1, error: { code: "VALUE_TOO_LARGE" } });
    expect(await (await start("map")).get()).toMatchObject({
      status: "paused",
      steps: 1,
      error: { code: "INVALID_VALUE" },
    });

    const limits = { ...RUN_LIMITS };
    onTestFinished(() => void Object.assign(RUN_LIMITS, limits));
    Object.assign(RUN_LIMITS, { steps: 3, unreadSignals: 2 });
    const { log, undoable } = diary();
    const endless = defineWorkflow("endless");
    serve(async (_, run) => {
      for (let n = 1; ; n++) await undoable(run, `${n}`);
    }, endless);
    const handle = await start(undefined, {}, endless);
    expect(await handle.get()).toMatchObject({ status: "paused", error: { code: "RUN_TOO_LARGE" } });
    await Promise.all([handle.signal("x"), handle.signal("x")]);
    await expect(handle.signal("x")).rejects.toMatchObject({ code: "TOO_MANY_SIGNALS" });
    await handle.cancel();
    await expect(handle.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });
    expect(log).toEqual(["1", "2", "3", "undo 3", "undo 2", "undo 1"]);
  });

  test("an engine refuses records of a newer format", async () => {
    const restart = restartableEngine();
    const { engine } = withWorkflows(await restart());
    await engine.backends[0].adapter.set("__iii__/workflows", "d/flow", '{"format":2}');
    await expect(restart()).rejects.toThrow(/format 2.*Upgrade/);
  });
});

describe("operating", () => {
  test("runs are listed by status and by the start of their ids, in pages", async () => {
    const { serve, start, call } = await workflowEngine();
    serve((waits, run) => waits && run.waitFor("x"));
    for (const id of ["a1", "a2", "a3", "a4", "b1"]) await start(id !== "a2", { id });
    const list = async (request) => {
      const { runs, cursor } = await call("workflow::list", { workflow: "flow", ...request });
      return [runs.map(({ id }) => id).join(), cursor];
    };
    expect(await list({})).toEqual(["a1,a2,a3,a4,b1", undefined]);
    expect(await list({ status: "done" })).toEqual(["a2", undefined]);
    expect(await list({ status: "waiting", id_prefix: "a", limit: 2 })).toEqual(["a1,a3", "a3"]);
    expect(await list({ status: "waiting", id_prefix: "a", cursor: "a3" })).toEqual(["a4", undefined]);
  });

  test("the timers of runs can be neither purged nor cancelled", async () => {
    const { run, call, clock } = await workflowEngine();
    const handle = await run((_, run) => run.sleep("nap", "1h"));
    const queue = "workflow:workflow::chore";
    const { jobs } = await call("iii::queue::list_jobs", { queue, status: "delayed" });
    await expect(call("iii::queue::purge", { queue })).rejects.toThrow("Cancel the runs instead");
    await expect(call("iii::queue::cancel_job", { queue, message_id: jobs[0].message_id })).rejects.toThrow(
      "Cancel the runs",
    );
    await clock.advance("1h");
    expect(await statusOf(handle)).toBe("done");
  });

  test("a watch follows the progress to the end, and a wait for the result can time out", async () => {
    const { run, clock } = await workflowEngine();
    const handle = await run(async (_, run) => {
      for (const done of [1, 2]) await run.sleep("work", "1m").then(() => run.progress({ done }));
      await run.sleep("work", "1m");
    });
    const timedOut = handle.result({ timeoutMs: "90s" }).catch(({ code }) => code);
    const seen = new Set();
    const watched = (async () => {
      for await (const { progress, status } of handle.watch()) seen.add(status === "done" ? status : progress?.done);
    })();
    await clock.advance("1h");
    await watched;
    expect([[...seen], await timedOut]).toEqual([[undefined, 1, 2, "done"], "AWAIT_TIMEOUT"]);
  });

  test("with shards, runs commit with the scopes of their tag, and reach those of any other", async () => {
    const { iii, serve, start, call, engine } = await workflowEngine({ state: { shards: 4 } });
    const [shop, post] = [defineWorkflow("shop", { tag: "shop" }), defineWorkflow("post", { tag: "post" })];
    const write = (run, name) => run.transaction(name, (tx) => tx.set({ name }, "k", 1), { max_retries: 1 });
    serve((_, run) => run.waitUntil("wait", { name: "other" }, "k", Boolean), post);
    serve(async (_, run) => {
      await write(run, "{shop}:stock");
      return [await write(run, "other").catch(({ message }) => message), await run.child("post", post, null)];
    }, shop);
    const handle = await start(undefined, {}, shop);
    await iii.scope("other").set("k", "seen");
    expect(await handle.result()).toEqual([expect.stringContaining("put {shop} in the scope's name"), "seen"]);
    expect(await call("workflow::get", { workflow: "shop", id: handle.id })).toMatchObject({ status: "done" });
    const scopes = await Promise.all(engine.backends.slice(0, 4).map(({ adapter }) => adapter.listGroups()));
    expect(scopes.find((names) => names.includes("{shop}:stock"))).toContain("__iii__/workflows{shop}");
  });
});
