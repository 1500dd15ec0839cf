import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { deferred } from "@iii-ts/core/protocol";
import { defineFunction, defineWorkflow } from "@iii-ts/sdk";
import { describe, expect, test, vi } from "vitest";
import {
  diary,
  fail,
  flow,
  hang,
  outlineOf,
  restartableEngine,
  START,
  withWorkflows,
  workflowEngine,
} from "../test-support/workflows.ts";

describe("identity", () => {
  test("new code may add, drop and reorder steps, and each keeps its own result", async () => {
    const { serve, start, replace } = await workflowEngine();
    const worker = serve(async (_, run) => {
      for (const [index, name] of ["a", "dropped", "b", "a"].entries()) await run.step(name, () => `${name}${index}`);
      await run.waitFor("go");
    });
    const handle = await start();
    await replace(worker, async (_, run) => {
      const results = [];
      for (const name of ["b", "added", "a", "a", "a"]) results.push(await run.step(name, () => "new"));
      return results;
    });
    await handle.signal("go");
    expect(await handle.result()).toEqual(["b2", "new", "a0", "a3", "new"]);
  });

  test("another kind under one name pauses the run with the reason", async () => {
    const { serve, start, replace, settle, warnings } = await workflowEngine();
    const worker = serve((_, run) => run.step("a", () => 1).then(() => run.waitFor("go")));
    const handle = await start();
    await replace(worker, (_, run) => run.sleep("a", 1));
    await handle.signal("go");
    await settle();
    expect(await handle.get()).toMatchObject({
      status: "paused",
      error: { code: "STEP_MISMATCH", message: expect.stringMatching(/"a" was recorded as a step.*a sleep/) },
    });
    expect(warnings.at(-1)).toMatchObject({ message: "A run has paused, and waits for a fix", run_id: handle.id });
  });

  test("a step inside a step pauses the run, since a replay would miscount", async () => {
    const { run } = await workflowEngine();
    const handle = await run((_, run) => run.step("outer", () => run.step("inner", () => 1)));
    expect(await handle.get()).toMatchObject({ status: "paused", error: { code: "NESTED_STEP" } });
  });
});

describe("replay", () => {
  test("a live run stays on its worker through short waits, at one commit for each step", async () => {
    const { iii, run, engine, clock } = await workflowEngine();
    const double = defineFunction("double");
    iii.handle(double, (n) => n * 2);
    const commit = vi.spyOn(engine.backends[0].adapter.transactional, "commit");
    let passes = 0;
    let commits;
    const handle = await run(async (_, run) => {
      passes++;
      await run.step("first", () => commit.mockClear() && null);
      for (let n = 0; n < 50; n++) await run.step("count", () => n);
      commits = commit.mock.calls.map(([batch]) => batch.flatMap(({ writes }) => writes).length);
      await run.sleep("nap", "1s");
      return run.call("double", double, 21);
    });
    await clock.advance("1s");
    expect([await handle.result(), passes]).toEqual([42, 1]);
    expect(commits).toEqual(Array(51).fill(2));
  });

  test("a run that goes on does not hold on to what its finished steps could see", async () => {
    const { run } = await workflowEngine();
    const seen = [];
    const upload = (run, file) => seen.push(new WeakRef(file)) && run.step("upload", () => file.name);
    await run(async (_, run) => {
      for (const name of "abc") await upload(run, { name });
      await run.step("last", hang);
    });
    setFlagsFromString("--expose-gc");
    runInNewContext("gc")();
    expect([seen.length, seen[0].deref(), seen[1].deref()]).toEqual([3, undefined, undefined]);
  });

  test("a long journal is read in pages that are bounded by bytes", async () => {
    const { serve, start, replace, call } = await workflowEngine({ patienceMs: 5000 });
    const code = async (_, run) => {
      let length = 0;
      for (let n = 0; n < 7; n++) length += (await run.step("big", () => "x".repeat(400_000))).length;
      await run.waitFor("go");
      return length;
    };
    const worker = serve(code);
    const handle = await start();
    const page = await call("workflow::journal", { workflow: "flow", id: handle.id, from: 0 });
    expect(page).toMatchObject({ next: 4, to: 9 });
    await replace(worker, code);
    await handle.signal("go");
    expect(await handle.result()).toBe(2_800_000);
    expect(await handle.history()).toHaveLength(11);
  });

  test("now, uuid and keys are stable, also when steps call them", async () => {
    const { run, clock } = await workflowEngine({ replayEveryStep: true });
    const passes = [];
    const keys = [];
    const handle = await run(async (_, run) => {
      const seen = [];
      passes.push(seen);
      seen.push(run.id, run.now(), run.uuid());
      await run.step("a", ({ key, attempt }) => (keys.push(key) && attempt === 1 ? fail() : run.uuid()));
      await run.waitFor("go");
      seen.push(run.now(), run.uuid());
      await run.step("a", ({ key }) => keys.push(key));
      await run.step("b", () => {});
    });
    await clock.advance("1h");
    await handle.signal("go");
    await handle.result();
    const last = passes.at(-1);
    expect(last).toEqual([
      handle.id,
      START,
      expect.stringMatching(/^[\da-f-]{36}$/),
      START + 3_600_000,
      expect.any(String),
    ]);
    expect(new Set(last).size).toBe(5);
    expect(passes.length).toBeGreaterThan(3);
    for (const seen of passes) expect(seen).toEqual(last.slice(0, seen.length));
    expect([keys[0] === keys[1], keys[1] === keys[2]]).toEqual([true, false]);
  });

  test("a run outlives its engine", async () => {
    const restart = restartableEngine();
    const { log, note } = diary();
    const code = async (_, run) => {
      await run.step("before", note("before"));
      await run.sleep("nap", "1d");
      return (await run.waitUntil("open", { name: "doors" }, "front", (door) => door?.open)).by;
    };
    const { id } = await withWorkflows(await restart()).run(code);
    const second = withWorkflows(await restart());
    second.serve(code);
    await second.clock.advance("1d");
    const third = withWorkflows(await restart());
    third.serve(code);
    await third.iii.scope("doors").set("front", { open: true, by: "Ann" });
    expect([await third.iii.run(flow, id).result(), log]).toEqual(["Ann", ["before"]]);
  });
});

describe("promises", () => {
  test("the native combinators see results in the order in which they were recorded", async () => {
    const { serve, start, replace, settle } = await workflowEngine();
    const gates = { slow: deferred(), fast: deferred(), broken: deferred() };
    const passes = [];
    const code = async (_, run) => {
      const steps = Object.keys(gates).map((name) => run.step(name, () => gates[name].promise, { max_retries: 1 }));
      const race = Promise.race(steps).catch(({ message }) => message);
      const [first, any, all] = await Promise.all([race, Promise.any(steps), Promise.allSettled(steps)]);
      passes.push([first, any, all.map(({ status }) => status)]);
      await run.waitFor("go");
    };
    const worker = serve(code);
    const handle = await start();
    gates.broken.reject(new Error("broken"));
    await settle();
    gates.fast.resolve("fast");
    await settle();
    gates.slow.resolve("slow");
    await settle();
    await replace(worker, code);
    await handle.signal("go");
    await handle.result();
    expect(passes).toEqual(Array(2).fill(["broken", "fast", ["fulfilled", "fulfilled", "rejected"]]));
  });

  test("a run that ends withdraws its open waits, and their timers", async () => {
    const { run, call, settle } = await workflowEngine();
    let signal;
    const handle = await run((_, run) => {
      const slow = run.step("slow", (context) => {
        signal = context.signal;
        return hang();
      });
      return Promise.race([run.sleep("long", "30d"), run.call("job", { id: "absent" }, null), slow, run.waitFor("go")]);
    });
    await handle.signal("go", 1);
    expect(await handle.result()).toBe(1);
    await settle();
    expect(await outlineOf(handle)).toEqual(expect.arrayContaining(["sleep long withdrawn", "call job withdrawn"]));
    expect([signal.aborted, (await handle.get()).waiting_for]).toEqual([true, []]);
    const { inboxes } = await call("engine::queue::overview", {});
    expect(inboxes.map(({ waiting, delayed }) => waiting + delayed).sort()).toEqual([0, 0, 1]);
  });
});

test("suspension throws nothing, so no catch or finally sees it, and it holds no slot", async () => {
  const { serve, start, clock } = await workflowEngine({ replayEveryStep: true });
  const narrow = defineWorkflow("narrow", { concurrency: 1 });
  const log = [];
  serve(async (name, run) => {
    try {
      await run.sleep("nap", new Date(START + 5000));
    } catch {
      log.push("catch");
    } finally {
      log.push(`finally ${name}`);
    }
  }, narrow);
  const handles = [await start("a", {}, narrow), await start("b", {}, narrow)];
  expect(await handles[1].get()).toMatchObject({
    status: "waiting",
    waiting_for: [{ kind: "sleep", name: "nap", since: START, until: START + 5000 }],
  });
  await clock.advance(4999);
  expect(log).toEqual([]);
  await clock.advance(1);
  expect(log).toEqual(["finally a", "finally b"]);
});

describe("sameness", () => {
  test("results and errors pass through JSON on the first execution too", async () => {
    const { run } = await workflowEngine({ replayEveryStep: true });
    const thrown = Object.assign(new TypeError("declined", { cause: new RangeError("limit") }), {
      code: 402,
      data: { at: new Date(0) },
    });
    const passes = [];
    const handle = await run(async (_, run) => {
      const value = await run.step("value", () => ({ at: new Date(0), gone: undefined, big: 2n ** 60n }));
      const nothing = [await run.step("void", () => {}), await run.step("null", () => null)];
      const error = await run.step("error", () => Promise.reject(thrown), { max_retries: 1 }).catch((error) => error);
      const { name, message, code, data, stack, cause } = error;
      passes.push({ value, nothing, name, message, code, data, stack, cause: [cause.name, cause.stack] });
      await run.step("last", () => {});
    });
    await handle.result();
    const at = "1970-01-01T00:00:00.000Z";
    const expected = {
      value: { at, big: 2n ** 60n },
      nothing: [undefined, null],
      ...{ name: "TypeError", message: "declined", code: 402, data: { at }, stack: thrown.stack },
      cause: ["RangeError", thrown.cause.stack],
    };
    expect(passes).toStrictEqual([expected, expected, expected].slice(0, Math.max(passes.length, 2)));
  });

  test("a timeout is recorded, and differs from null", async () => {
    const { run, clock } = await workflowEngine({ replayEveryStep: true });
    const handle = await run(async (_, run) => {
      const waits = [await run.waitFor("x", { timeout: "1m" }), await run.waitFor("x", { timeout: "1m" })];
      await run.sleep("replay", 1);
      return waits.map(String);
    });
    await clock.advance("1m");
    await handle.signal("x", null);
    await clock.advance(1);
    expect(await handle.result()).toEqual(["undefined", "null"]);
    expect(await outlineOf(handle)).toContain("signal x timed_out");
  });
});
