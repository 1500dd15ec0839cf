import { z } from "@iii-ts/core";
import { deferred, toValue } from "@iii-ts/core/protocol";
import { defineWorkflow } from "@iii-ts/sdk";
import { describe, expect, test, vi } from "vitest";
import { diary, flow, hang, statusOf, untilAborted, workflowEngine } from "../test-support/workflows.ts";

describe("ownership", () => {
  test("a worker that was given up for dead changes nothing, and a commit that is sent twice applies once", async () => {
    const { iii, call, worker, start, settle } = await workflowEngine();
    const jobs = [];
    const raw = worker().iii;
    raw.registerFunction("flow::activation", (job) => jobs.push(job) && hang());
    raw.registerTrigger({ type: "workflow", function_id: "flow::activation", config: { workflow: "flow" } });
    await settle();
    const handle = await start();
    const as = (owner) => ({ workflow: "flow", id: handle.id, uid: jobs[0].uid, owner, seen: 1 });
    const commit = (owner) =>
      call("workflow::commit", {
        ...as(owner),
        number: 1,
        records: [{ type: "result", kind: "transaction", name: "pay", occurrence: 1, value: owner }],
        transaction: {
          writes: [{ type: "update", scope: "s", key: "k", ops: [{ type: "increment", path: "n", by: 1 }] }],
        },
      });
    await call("workflow::claim", { ...as("old"), job: jobs[0].job });
    await call("workflow::claim", { ...as("new"), job: jobs[0].job });
    await expect(commit("old")).rejects.toMatchObject({ code: "FENCED" });
    await commit("new");
    await commit("new");
    expect(await iii.scope("s").get("k")).toEqual({ n: 1 });
    expect((await handle.history()).map(({ result }) => result)).toEqual([undefined, "new"]);
  });

  test("a worker takes its run back from one that claimed it too late", async () => {
    const { run, call, engine } = await workflowEngine();
    const claims = vi.spyOn(engine.local, "invoke");
    let runs = 0;
    const handle = await run((_, run) => run.step("work", (context) => (++runs === 1 ? untilAborted(context) : runs)));
    const { payload } = claims.mock.calls.find(([{ functionId }]) => functionId === "workflow::claim")[0];
    await call("workflow::claim", { ...toValue(payload), owner: "late" });
    expect(await handle.result()).toBe(2);
  });
});

describe("deploys", () => {
  test("a worker that shuts down finishes its step, and the run goes on in the new code", async () => {
    const { serve, start, settle } = await workflowEngine();
    const gate = deferred();
    const version = (name) => async (_, run) => [
      await run.step("first", () => gate.promise.then(() => name)),
      await run.step("second", () => name),
    ];
    const old = serve(version("old"), flow, { shutdownTimeoutMs: 60_000 });
    const handle = await start();
    serve(version("new"));
    const stopped = old.shutdown();
    await settle();
    gate.resolve();
    await stopped;
    expect(await handle.result()).toEqual(["old", "new"]);
  });

  test("a check replays a run against a build, runs no step, and says why it would pause", async () => {
    const { serve, start, replace, call } = await workflowEngine();
    const { log, note } = diary();
    let worker = serve((_, run) => run.step("a", note("a")).then(() => run.waitFor("go")));
    const handle = await start();
    const check = () => call("flow::activation", { id: handle.id, check: true });
    worker = await replace(worker, (_, run) => run.step("a", note("a")).then(() => run.step("b", note("b"))));
    expect(await check()).toEqual({});
    await replace(worker, (_, run) => run.step("a", note("a")).then((result) => result.field));
    expect(await check()).toMatchObject({ error: { name: "TypeError" } });
    expect([log, await statusOf(handle)]).toEqual([["a"], "waiting"]);
  });

  test("a new schema that an old run's input fails pauses it, and a new run with such an input fails", async () => {
    const { serve, start, replace, settle } = await workflowEngine();
    const code = (_, run) => run.waitFor("go");
    const worker = serve(code);
    const old = await start("text");
    await replace(worker, code, defineWorkflow("flow", { input: z.number() }));
    await old.signal("go");
    await settle();
    expect([await statusOf(old), await statusOf(await start("text"))]).toEqual(["paused", "failed"]);
  });
});
