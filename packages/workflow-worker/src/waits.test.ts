import { z } from "@iii-ts/core";
import { deferred } from "@iii-ts/core/protocol";
import { defineFunction, defineWorkflow, NoRetryError } from "@iii-ts/sdk";
import { describe, expect, test } from "vitest";
import {
  diary,
  fail,
  flow,
  hang,
  outlineOf,
  statusOf,
  untilAborted,
  workflowEngine,
} from "../test-support/workflows.ts";

const doors = { name: "doors" };

describe("signals", () => {
  test("are kept in order until read, also when sent before the wait or any worker", async () => {
    const { serve, start } = await workflowEngine({ replayEveryStep: true });
    const handle = await start();
    expect((await handle.get()).waiting_for).toMatchObject([{ kind: "worker", name: "flow" }]);
    await Promise.all([handle.signal("n", 1), handle.signal("other", 0), handle.signal("n", 2)]);
    serve(async (_, run) => {
      const read = [];
      while (read.length < 3) read.push(await run.waitFor("n").then((n) => run.step("echo", () => n)));
      return read;
    });
    await handle.signal("n", 3);
    expect(await handle.result()).toEqual([1, 2, 3]);
  });

  test("a wait that timed out or lost a race takes none, even if its signal came before a worker looked", async () => {
    const { serve, start, replace, clock, crash } = await workflowEngine();
    const code = async (_, run) => [
      (await run.waitFor("b", { timeout: 10 })) ?? "timeout",
      await run.race([run.waitFor("b").then((b) => `raced ${b}`), run.waitFor("a"), run.sleep("nap", "1h")]),
      await run.waitFor("b"),
    ];
    const worker = serve(code);
    const handle = await start();
    await clock.advance(10);
    crash(worker);
    await handle.signal("a", "a");
    await handle.signal("b", "b");
    await clock.advance("2h");
    await replace(worker, code);
    expect(await handle.result()).toEqual(["timeout", "a", "b"]);
  });

  test("a signal that came in time counts, though no worker looked until after the timeout", async () => {
    const { serve, start, replace, clock, crash } = await workflowEngine();
    const code = (_, run) => run.waitFor("x", { timeout: "1m" }).then((data) => data ?? "timeout");
    const worker = serve(code);
    const [early, late] = [await start(), await start()];
    crash(worker);
    await early.signal("x", "in time");
    await clock.advance("2m");
    await late.signal("x", "too late");
    await replace(worker, code);
    expect([await early.result(), await late.result()]).toEqual(["in time", "timeout"]);
  });

  test("the newest of several open waits gets it", async () => {
    const { run, clock } = await workflowEngine();
    const handle = await run(async (_, run) => {
      for (let round = 1; ; round++) if (await Promise.race([run.waitFor("x"), run.sleep("tick", "1m")])) return round;
    });
    await clock.advance("150s");
    await handle.signal("x", true);
    expect(await handle.result()).toBe(3);
  });

  test("reach a run while a step of it is running", async () => {
    const { run } = await workflowEngine();
    const handle = await run((_, run) => run.race([run.step("slow", untilAborted), run.waitFor("x")]));
    await handle.signal("x", "heard");
    expect(await handle.result()).toBe("heard");
  });

  test("to an unknown or ended run are errors, and a repeated key is dropped", async () => {
    const { iii, run } = await workflowEngine();
    await expect(iii.run(flow, "nobody").signal("x")).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });
    const handle = await run(async (_, run) => [await run.waitFor("x"), await run.waitFor("x")]);
    await expect(iii.run(flow, "nobody").signal("x")).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });
    for (const key of ["a", "a", "b", "b"]) await handle.signal("x", key, { idempotency_key: key });
    expect(await handle.result()).toEqual(["a", "b"]);
    await expect(handle.signal("x")).rejects.toMatchObject({ code: "RUN_ENDED" });
  });

  test("that fail their schema are refused by the SDK, and passed over when another client sent them", async () => {
    const { serve, start, call } = await workflowEngine();
    const typed = defineWorkflow("typed", { signals: { n: z.number().transform((n) => n * 2) } });
    serve((_, run) => run.waitFor("n"), typed);
    const handle = await start(undefined, {}, typed);
    await expect(handle.signal("n", "one")).rejects.toMatchObject({ code: "VALIDATION_FAILED" });
    await expect(handle.signal("m", 1)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
    await call("workflow::signal", { workflow: "typed", id: handle.id, name: "n", data: "one" });
    await handle.signal("n", 2);
    expect(await handle.result()).toBe(4);
    expect(await outlineOf(handle)).toContain("received n failed");
  });

  test("that are unread survive continueWith, which leaves a short journal", async () => {
    const { serve, start } = await workflowEngine();
    const handle = await start([]);
    for (const n of [1, 2, 3]) await handle.signal("n", n);
    serve(async (read, run) => (read.length === 4 ? read : run.continueWith([...read, await run.waitFor("n")])));
    await handle.signal("n", 4);
    expect(await handle.result()).toEqual([1, 2, 3, 4]);
    expect(await outlineOf(handle)).toEqual(["start start done", "end end done"]);
  });
});

describe("waitUntil", () => {
  test("gives the first value that fits, also one that lasts an instant while no worker runs", async () => {
    const { iii, serve, start, replace, crash, call } = await workflowEngine();
    const code = (_, run) => run.waitUntil("open", doors, "front", (door) => door?.open);
    const scope = iii.scope("doors");
    const worker = serve(code);
    const handle = await start();
    expect((await handle.get()).waiting_for).toMatchObject([{ kind: "state", scope: "doors", key: "front" }]);
    for (let n = 0; n < 20; n++) await scope.set("front", { n });
    crash(worker);
    await Promise.all([{ n: 20 }, { open: 1 }, { open: 2 }, { n: 21 }].map((door) => scope.set("front", door)));
    await replace(worker, code);
    expect(await handle.result()).toEqual({ open: 1 });
    const { entries } = await call("workflow::journal", { workflow: "flow", id: handle.id, from: 0 });
    expect(entries.map(({ type }) => type)).toEqual(["start", "wait", "result", "end"]);
  });

  test("takes no value from before it began, however far the events lag", async () => {
    const { iii, run, start, call, settle } = await workflowEngine();
    const scope = iii.scope("doors");
    await run((key, run) => run.waitUntil("open", doors, key, (door) => door?.open), "back");
    await call("iii::queue::pause", { queue: "state:workflow::change" });
    await scope.set("front", { open: "before" });
    await scope.delete("front");
    const handle = await start("front");
    await scope.set("front", { open: "after" });
    await call("iii::queue::resume", { queue: "state:workflow::change" });
    await settle();
    expect(await handle.result()).toEqual({ open: "after" });
  });

  test("that loses a race while it is being set up holds up no later step", async () => {
    const { run } = await workflowEngine();
    const handle = await run(async (_, run) => {
      const gate = deferred();
      const slow = { name: "doors", schema: z.any().refine(() => gate.promise) };
      const signal = run.waitFor("x");
      await run.transaction("write", (tx) => tx.set(doors, "front", 1));
      await run.race([run.waitUntil("open", slow, "front", () => false), signal]);
      setImmediate(() => setImmediate(gate.resolve));
      return run.step("after", () => "ran");
    });
    await handle.signal("x");
    expect(await handle.result()).toBe("ran");
  });

  test("sees what a step that follows it causes, the present value, a deletion and a timeout", async () => {
    const { iii, run, clock } = await workflowEngine();
    const scope = iii.scope("doors");
    const handle = await run(async (_, run) => {
      const flash = run.waitUntil("flash", scope, "front", (value) => value === 1);
      await run.step("flicker", () => Promise.all([scope.set("front", 1), scope.set("front", 2)]));
      const seen = [await flash, await run.waitUntil("present", scope, "front", (value) => value === 2)];
      await Promise.all([
        run.waitUntil("gone", scope, "front", (value) => value === undefined),
        run.step("delete", () => scope.delete("front")),
      ]);
      return [...seen, (await run.waitUntil("never", scope, "front", Boolean, { timeout: "1h" })) ?? "timeout"];
    });
    await clock.advance("1h");
    expect(await handle.result()).toEqual([1, 2, "timeout"]);
  });
});

describe("transactions", () => {
  test("commit state, jobs and runs with the step, exactly once, under contention", async () => {
    const { iii, serve } = await workflowEngine({ replayEveryStep: true });
    const [stock, mail, audit] = [iii.scope("stock"), defineFunction("mail"), defineWorkflow("audit")];
    const [mails, audits] = [[], []];
    iii.handle(mail, (n) => mails.push(n));
    serve((n) => audits.push(n), audit);
    serve(async (n, run) => {
      const taken = await run.transaction("take", async (tx) => {
        const count = (await tx.get(stock, "taken")) ?? 0;
        tx.set(stock, "taken", count + 1);
        tx.enqueue(mail, n);
        return { count, audit: tx.start(audit, n) };
      });
      return run.step("replay", () => taken.audit.id && taken.count);
    });
    const numbers = [0, 1, 2, 3, 4, 5];
    const results = await Promise.all(numbers.map(async (n) => (await iii.start(flow, n)).result()));
    expect([results.sort(), await stock.get("taken")]).toEqual([numbers, 6]);
    await expect.poll(() => [mails.toSorted(), audits.toSorted()]).toEqual([numbers, numbers]);
  });

  test("know their jobs' ids, which a replay gives again", async () => {
    const { iii, run } = await workflowEngine({ replayEveryStep: true });
    const mail = defineFunction("mail");
    const handle = await run(async (_, run) => {
      const id = await run.transaction("first", (tx) => tx.enqueue(mail, 1).id);
      const job = await run.transaction("second", (tx) => tx.enqueue(mail, 2));
      return run.step("replay", () => [id, job.id]);
    });
    const jobs = (await handle.result()).map((id) => iii.job(mail, id));
    await expect.poll(() => Promise.all(jobs.map((job) => job.get()))).toMatchObject([{ data: 1 }, { data: 2 }]);
  });

  test("whose result cannot be stored commit nothing, and pause the run", async () => {
    const { iii, run } = await workflowEngine();
    const handle = await run((_, run) => run.transaction("map", (tx) => tx.set(doors, "front", 1) ?? new Map()));
    expect(await handle.get()).toMatchObject({ status: "paused", error: { code: "INVALID_VALUE" } });
    expect(await iii.scope("doors").get("front")).toBeUndefined();
  });

  test("that throw or time out commit nothing", async () => {
    const { iii, run, clock } = await workflowEngine();
    const gate = deferred();
    const write = (then) => (tx) => tx.set(doors, "front", 1) ?? then();
    const once = { max_retries: 1, timeout_ms: 10 };
    const handle = await run(async (_, run) => {
      const outcomes = await Promise.allSettled([
        run.transaction("throws", write(fail), once),
        run.transaction(
          "slow",
          write(() => gate.promise),
          once,
        ),
      ]);
      await run.step("let it end", () => gate.resolve());
      await run.sleep("nap", 1);
      return outcomes.map(({ status }) => status);
    });
    await clock.advance("1s");
    expect([await handle.result(), await iii.scope("doors").get("front")]).toEqual([
      ["rejected", "rejected"],
      undefined,
    ]);
  });
});

describe("calls and children", () => {
  test("a call runs under its queue's limits, and its failure is thrown and leaves no dead letter", async () => {
    const queue = { queue_configs: { api: { rate_limit: { max: 2, per_ms: 1000 }, max_retries: 1 } } };
    const { iii, run, clock, call } = await workflowEngine({ queue });
    const embed = defineFunction("embed", { queue: "api" });
    iii.handle(embed, (n) => (n === 3 ? Promise.reject(Object.assign(new RangeError("odd"), { code: "E3" })) : n * n));
    const handle = await run((_, run) =>
      Promise.all([1, 2, 3, 4].map((n) => run.call("embed", embed, n).catch((e) => [e.name, e.code, e.message]))),
    );
    expect((await handle.get()).waiting_for).toMatchObject(Array(2).fill({ function_id: "embed", queue: "api" }));
    await clock.advance("2s");
    expect(await handle.result()).toEqual([1, 4, ["RangeError", "E3", "odd"], 16]);
    expect((await call("engine::queue::overview", {})).inboxes.filter(({ dead }) => dead > 0)).toEqual([]);
  });

  test("a call whose job an operator cancels throws", async () => {
    const { run, call } = await workflowEngine();
    const handle = await run((_, run) => run.call("job", { id: "absent" }, null).catch(({ code }) => code));
    const [{ queue, job_id }] = (await handle.get()).waiting_for;
    await call("iii::queue::cancel_job", { queue, message_id: job_id });
    expect(await handle.result()).toBe("JOB_CANCELLED");
  });

  test("a purge fails the calls whose jobs it removes, and no later one", async () => {
    const { iii, run, start, call, clock } = await workflowEngine();
    const counted = await run((_, run) => run.call("job", { id: "late" }, null).catch(({ code }) => code));
    const { as_of } = await call("iii::queue::preview_purge", { queue: "default" });
    const later = await start();
    expect(await call("iii::queue::purge", { queue: "default", as_of })).toMatchObject({ purged: 1 });
    await clock.advance("2s");
    expect([await counted.result(), await statusOf(later)]).toEqual(["JOB_CANCELLED", "waiting"]);
    iii.registerFunction("late", () => "ran");
    expect(await later.result()).toBe("ran");
  });

  test("a child gives its result or its error, and cannot take another run's id", async () => {
    const { iii, serve, run, start } = await workflowEngine();
    const half = defineWorkflow("half", { concurrency: 1 });
    serve((n) => (n % 2 ? Promise.reject(new NoRetryError("odd")) : n / 2), half);
    await start(0, { id: "taken" }, half);
    const handle = await run((_, run) =>
      Promise.all([
        run.child("even", half, 8, { id: "mine" }),
        run.child("odd", half, 7).catch(({ message }) => message),
        run.child("taken", half, 6, { id: "taken" }).catch(({ code }) => code),
      ]),
    );
    expect(await handle.result()).toEqual([4, "NO_RETRY: odd", "RUN_EXISTS"]);
    expect((await iii.run(half, "mine").get()).parent).toEqual({ workflow: "flow", id: handle.id });
  });
});

describe("cancelling", () => {
  const job = defineFunction("job");
  const child = defineWorkflow("child");
  const waits = {
    "a sleep": (run) => run.sleep("wait", "1d"),
    "a signal": (run) => run.waitFor("wait"),
    "a wait on state": (run) => run.waitUntil("wait", doors, "front", Boolean),
    "a backoff": (run) => run.step("wait", fail, { backoff_ms: "1h" }),
    "a step that ignores it": (run) => run.step("wait", hang),
    "a job that waits": (run) => run.call("wait", { id: "absent" }, null),
    "a step": (run, reach) => run.step("wait", reach),
    "a job": (run) => run.call("wait", job, null),
    "a child": (run) => run.child("wait", child, null),
  };

  test.each(Object.entries(waits))("during %s reaches it, and then runs the undos", async (name, wait) => {
    const { iii, serve, run, call } = await workflowEngine();
    const { log, note, undoable } = diary();
    const reached = [];
    const reach = (context) => untilAborted(context).finally(() => reached.push(name));
    iii.handle(job, (_, context) => reach(context));
    serve((_, run) => undoable(run, "child").then(() => run.step("wait", reach)), child);
    const handle = await run(async (_, run) => {
      await undoable(run, "a");
      await undoable(run, "b");
      await wait(run, reach).catch(note("catch"));
    });
    expect(await handle.cancel()).toBe(true);
    await expect(handle.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });
    expect(log).toEqual(["a", "b", ...(name === "a child" ? ["child", "undo child"] : []), "undo b", "undo a"]);
    await expect.poll(() => reached).toEqual(["a step", "a job", "a child"].includes(name) ? [name] : []);
    await expect
      .poll(async () => (await call("engine::queue::overview", {})).inboxes.filter((i) => i.waiting))
      .toEqual([]);
    expect(await handle.cancel()).toBe(false);
  });

  test("undoes a step that succeeds all the same", async () => {
    const { run } = await workflowEngine();
    const { log, note } = diary();
    const charge = (context) => untilAborted(context).catch(() => "receipt");
    const handle = await run((_, run) => run.step("charge", charge, { undo: (r) => log.push(r) }).then(note("after")));
    await handle.cancel();
    await handle.result().catch(() => {});
    expect(log).toEqual(["receipt"]);
  });

  test("finishes and undoes a step that a crash cut short", async () => {
    const { serve, start, crash, replace } = await workflowEngine();
    const keys = [];
    const charge = ({ key }) => (keys.push(key) === 1 ? hang() : "receipt");
    const code = (_, run) => run.step("charge", charge, { undo: (receipt) => keys.push(receipt) });
    const worker = serve(code);
    const handle = await start();
    crash(worker);
    await handle.cancel();
    await replace(worker, code);
    expect([await statusOf(handle), keys]).toEqual(["cancelled", [keys[0], keys[0], "receipt"]]);
  });

  test("needs no worker for a run that has not begun", async () => {
    const { start, serve, settle } = await workflowEngine();
    const { log, note } = diary();
    const handle = await start();
    await handle.cancel();
    expect(await statusOf(handle)).toBe("cancelled");
    serve(note("ran"));
    await settle();
    expect(log).toEqual([]);
  });
});
