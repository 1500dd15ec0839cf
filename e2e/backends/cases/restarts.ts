import { expect, test } from "vitest";
import { BIN } from "../../../test-support/engine-process.mjs";
import { connect } from "../../support/clients.ts";
import { nodeForTest } from "../../support/processes.ts";
import { ascending, atOnce, distinct, fail, gate, range } from "../../support/steps.ts";

export function restartCases(backend) {
  test("acknowledged writes, events and jobs outlast a SIGTERM, then a SIGKILL", async () => {
    const [engine] = await backend.engines(1, { queue_configs: { default: { concurrency: 100 } } });
    const { call, set, enqueue, record, bind } = connect(engine);
    bind("state", "changed", { scope: "s", queue_config: { concurrency: 100 } });
    for (const [round, signal] of ["SIGTERM", "SIGKILL"].entries()) {
      const numbers = range(1000).map((n) => round * 1000 + n);
      await Promise.all(numbers.flatMap((n) => [set("s", `k${n}`, n), enqueue("default", "work", n)]));
      await engine.restart(signal);
    }
    expect(ascending(await call("state::list", { scope: "s" }))).toEqual(range(2000));
    const [jobs, events] = [record("work"), record("changed")];
    await expect.poll(() => [distinct(jobs).length, events.length]).toEqual([2000, 2000]);
    expect([ascending(distinct(jobs)), ascending(events.map(({ new_value }) => new_value))]).toEqual([
      range(2000),
      range(2000),
    ]);
  });

  test("SIGTERM lets a running job finish, and a failing head keeps its place and its count", async () => {
    const queue_configs = { ordered: { type: "fifo", message_group_field: "group", backoff_ms: 10 } };
    // With this deadline, an engine that waits for it, busy or idle, fails the test.
    const [engine] = await backend.engines(1, { queue_configs, shutdown_timeout_ms: 3_600_000 });
    const { enqueue, record, set, get } = connect(engine);
    const [runs, finishing] = [{ failing: [], other: [] }, gate()];
    record("work", async ({ group, job }, { attempt }) => {
      runs[group].push(`${job}${attempt}`);
      if (attempt === 2 || job === "X") await finishing.opened;
      if (job === "X") await set("results", job, "written during shutdown");
      if (job === "A" && attempt < 3) fail("not yet");
    });
    for (const job of "ABC") await enqueue("ordered", "work", { group: "failing", job });
    for (const job of "WXY") await enqueue("ordered", "work", { group: "other", job });
    await expect.poll(() => runs).toEqual({ failing: ["A1", "A2"], other: ["W1", "X1"] });

    const ended = engine.terminate();
    await engine.run.prints("Shutting down");
    finishing.open();
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
    expect(runs).toEqual({ failing: ["A1", "A2"], other: ["W1", "X1"] });
    await engine.start();
    await expect.poll(() => runs).toEqual({ failing: ["A1", "A2", "A3", "B1", "C1"], other: ["W1", "X1", "Y1"] });
    expect(await get("results", "X")).toBe("written during shutdown");
    expect(await engine.terminate()).toMatchObject({ code: 0, stderr: "" });
  });

  // With job control, the worker takes such a job up again.
  if (!backend.hasJobControl)
    test("SIGTERM gives up on a handler that hangs, whose job runs again at no cost", async () => {
      const [engine] = await backend.engines(1, { shutdown_timeout_ms: 300 });
      const [{ enqueue, record }, attempts] = [connect(engine), []];
      record("work", (_, { attempt }) => attempts.push(attempt) === 1 && gate().opened);
      await enqueue("default", "work", {});
      await expect.poll(() => attempts).toEqual([1]);
      expect(await engine.terminate()).toMatchObject({ code: 0 });
      await engine.start();
      await expect.poll(() => attempts).toEqual([1, 1]);
    });

  if (backend.hasJobControl)
    test("a dedup key is held through a crash, and freed when its job ends", async () => {
      // A short lease would leave too little time for the restart, and the job would run again.
      const [engine] = await backend.engines(1);
      const [{ call, enqueue, record }, finishing] = [connect(engine), gate()];
      const runs = record("work", () => finishing.opened);
      const add = (label) => enqueue("default", "work", label, { dedup_key: "once", keep_result: true });
      const ids = await atOnce(2, () => add("first"));
      await expect.poll(() => runs).toEqual(["first"]);
      await engine.restart("SIGKILL");
      ids.push(...(await atOnce(3, () => add("duplicate"))));
      expect(distinct(ids)).toHaveLength(1);
      finishing.open();
      await call("iii::queue::await_job", { queue: "default", message_id: ids[0] });
      await add("next");
      await expect.poll(() => runs).toEqual(["first", "next"]);
    });

  if (!backend.isShared)
    test("a second engine on the same files is refused, and disturbs nothing", async () => {
      const [engine] = await backend.engines(1);
      const { get, set } = connect(engine);
      await set("s", "k", 1);
      const second = await nodeForTest([BIN], { cwd: engine.folder, env: { III_PORT: "0" } }).ended;
      expect(second).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^Error: .*in use by another engine.*\n$/),
      });
      expect(await set("s", "k", 2)).toMatchObject({ old_value: 1 });
      await engine.restart("SIGKILL");
      expect(await get("s", "k")).toBe(2);
    });
}
