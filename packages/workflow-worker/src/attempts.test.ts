import { deferred } from "@iii-ts/core/protocol";
import { NoRetryError, RetryAfterError, SnoozeError } from "@iii-ts/sdk";
import { describe, expect, test } from "vitest";
import { hang, START, statusOf, untilAborted, workflowEngine } from "../test-support/workflows.ts";

describe("attempts", () => {
  test("a step is retried as a job is, and its history has each failure", async () => {
    const { run, clock } = await workflowEngine();
    const errors = [new Error("first"), new SnoozeError("1m"), new RetryAfterError("1h", "second")];
    const tries = [];
    const handle = await run((_, run) =>
      run.step("flaky", ({ attempt }) => {
        tries.push([attempt, clock.now() - START]);
        if (errors.length > 0) throw errors.shift();
        return "fine";
      }),
    );
    expect((await handle.get()).waiting_for).toMatchObject([{ kind: "step", until: START + 1000, attempts: 1 }]);
    await clock.advance("2h");
    expect(tries).toEqual([
      [1, 0],
      [2, 1000],
      [2, 61_000],
      [3, 3_661_000],
    ]);
    expect((await handle.history())[1]).toMatchObject({
      ...{ kind: "step", status: "done", result: "fine", attempts: 3, started_at: START, ended_at: START + 3_661_000 },
      errors: [{ message: "first", at: START }, { message: expect.stringContaining("second") }],
    });
  });

  test("a step may run for hours, and is shown meanwhile", async () => {
    const { run, clock } = await workflowEngine();
    const gate = deferred();
    const handle = await run((_, run) => run.step("slow", () => gate.promise, { timeout_ms: "1d" }));
    await clock.advance("2h");
    await expect.poll(async () => (await handle.get()).running).toEqual([{ kind: "step", name: "slow", since: START }]);
    gate.resolve("done");
    expect(await handle.result()).toBe("done");
  });

  test("a step that times out, or gives up, throws into the workflow", async () => {
    const { run, clock } = await workflowEngine();
    const handle = await run(async (_, run) => [
      await run.step("hangs", untilAborted, { timeout_ms: "30s", max_retries: 2 }).catch(({ code }) => code),
      await run.step("refuses", () => Promise.reject(new NoRetryError("no"))).catch((e) => e instanceof NoRetryError),
    ]);
    await clock.advance("60s");
    expect(await statusOf(handle)).toBe("running");
    await clock.advance("1s");
    expect(await handle.result()).toEqual(["STEP_TIMEOUT", true]);
  });

  test("a step that keeps crashing its worker throws into the workflow, and its neighbour is not blamed", async () => {
    const { serve, start, crash, settle } = await workflowEngine();
    let crashes = 0;
    const serveOnce = () => {
      const worker = serve((_, run) => {
        const poison = run.step("poison", async () => {
          crashes++;
          crash(worker);
          serveOnce();
          await hang();
        });
        const neighbour = run.step("neighbour", () => (crashes < 8 ? hang() : "fine"));
        return Promise.all([poison.catch(({ code }) => code), neighbour]);
      });
    };
    serveOnce();
    await settle();
    expect([await (await start()).result(), crashes]).toEqual([["STEP_CRASHED", "fine"], 8]);
  });

  test("crashes do not add up over a long run, and a function that itself crashes its worker pauses", async () => {
    const { serve, start, crash } = await workflowEngine();
    const crashed = new Set();
    const serveOnce = () => {
      const worker = serve(async (_, run) => {
        const die = () => {
          crash(worker);
          serveOnce();
          return hang();
        };
        for (let n = 0; n < 12; n++) await run.step("work", () => (crashed.has(n) ? n : crashed.add(n) && die()));
        await die();
      });
    };
    serveOnce();
    const handle = await start();
    await expect.poll(() => statusOf(handle)).toBe("paused");
    expect(await handle.get()).toMatchObject({ steps: 12, error: { code: "TOO_MANY_INTERRUPTIONS" } });
  });
});
