import { join } from "node:path";
import { defineWorkflow, NoRetryError } from "@iii-ts/sdk";
import { expect, test } from "vitest";
import { run } from "../../test-support/in-process.ts";
import { project } from "../../test-support/project.ts";
import { cli, servedEngine, values } from "../../test-support/served-engine.ts";

const order = defineWorkflow("order");
const statusOf = (id) => expect.poll(async () => (await values(`workflow find ${id}`))[0].status);

/** An engine whose `order` charges, waits for `approval`, and ships. The input "bug" pauses it until `fix`. */
async function shop() {
  const served = await servedEngine("memory", {}, { workflows: true });
  const log = [];
  let isBroken = true;
  served.iii.handle(order, async (input, run) => {
    const charge = ({ attempt }) => (attempt === 1 ? Promise.reject(new Error("busy\x1b[2J")) : log.push("charge"));
    await run.step("charge", charge, { backoff_ms: 1, undo: () => log.push("refund") });
    if (input === "bug" && isBroken) throw new TypeError("no such field");
    const approval = await run.waitFor("approval", { timeout: "3d" });
    if (!approval) throw new NoRetryError("Not approved");
    return run.step("ship", () => log.push("ship") && approval);
  });
  const start = async (id, input, status = "waiting") => {
    await served.iii.start(order, input, { id });
    const isThere = async () => /"signal"|"paused"/.test(JSON.stringify(await served.iii.run(order, id).get()));
    await expect.poll(isThere).toBe(true);
    await statusOf(id).toBe(status);
  };
  return { ...served, log, start, fix: () => (isBroken = false) };
}

test("a run is found by its id alone, shown, signalled and restarted", async () => {
  const { start, log } = await shop();
  await start("7", { total: 4 });
  expect((await cli("workflow list")).stdout).toMatch(/^WORKFLOW +RUNNING +WAITING.*\norder +0 +1 +0/);
  expect(await values("workflow list --status waiting")).toMatchObject([{ workflow: "order", id: "7" }]);
  expect(await values("workflow list order --prefix 8")).toEqual([]);
  const { stdout } = await cli("workflow show 7");
  expect(stdout).toMatch(/Waits for +the signal "approval" \(for .*, times out in 3d\)/);
  expect(stdout).toMatch(/step +charge +done +\S+ +2 +1 \(after Error: busy\\u001b\[2J\)/);
  expect(stdout).toContain("iii workflow signal 7 approval DATA --workflow order");
  expect(await cli("workflow restart 7 --yes")).toMatchObject({ code: 4, stderr: expect.stringMatching("under way") });

  expect((await cli("workflow signal 7 aproval")).stderr).toContain('It waits for "approval"');
  expect(await cli("workflow signal 7 approval yes")).toMatchObject({ code: 2 });
  expect(await cli("workflow signal 7 approval 9007199254740993")).toMatchObject({ code: 0, stderr: "" });
  await statusOf("7").toBe("done");
  expect(await values("workflow show 7 --limit 1")).toMatchObject([
    { result: 9007199254740993n, history: [{ kind: "end" }] },
  ]);

  expect((await cli("workflow restart 7")).code).toBe(4);
  expect((await cli("workflow restart 7 --from shop --yes")).code).toBe(3);
  await cli("workflow restart 7 --from ship --yes");
  await expect.poll(() => log).toEqual(["charge", "ship", "ship"]);
});

test("an id that names no run, or several, changes nothing", async () => {
  const { start, iii, log } = await shop();
  await start("7");
  expect(await values("workflow start order 1 --id 7")).toEqual([{ workflow: "order", id: "7", duplicate: true }]);
  await iii.start(defineWorkflow("refund"), null, { id: "7" });
  expect(await cli("workflow cancel 7 --yes")).toMatchObject({ code: 2, stderr: expect.stringMatching('"refund"') });
  for (const line of ["show 8", "find 8", "cancel 8 -w order", "list ordr", "start ordr"]) {
    expect((await cli(`workflow ${line}`)).code).toBe(3);
  }
  expect((await cli("workflow cancel 7 -w order")).code).toBe(4);
  expect(await values("workflow cancel 7 -w order --yes")).toEqual([{ workflow: "order", id: "7", cancelled: true }]);
  await expect.poll(() => log).toEqual(["charge", "refund"]);
});

test("the status tells of paused runs, and of runs that have no worker", async () => {
  const { start, fix, iii, worker } = await shop();
  await start("7", "bug", "paused");
  const paused = await cli("status --check");
  expect(paused.code).toBe(8);
  expect(paused.stdout).toMatch(/Workflow "order"\n +1 run is paused. One error: "no such field".*Runs are stuck/s);
  expect(paused.stdout).toContain("iii workflow list order --status paused");
  fix();
  expect(await values("workflow resume --all -w order")).toEqual([{ workflow: "order", resumed: 1 }]);
  await statusOf("7").toBe("waiting");
  expect((await cli("status")).stdout).toContain("Nothing is stuck");

  await iii.shutdown();
  const verdict = () => expect.poll(async () => (await cli("status")).stdout);
  await verdict().toMatch(/No worker has this workflow: 1 run is waiting.*Needs a look/s);
  await cli("workflow cancel 7 --yes");
  await verdict().toMatch(/No worker has this workflow: 1 run is ready to go on.*Runs are stuck/s);
  const next = worker().iii;
  next.handle(order, (_, run) => run.step("charge", () => {}, { undo() {} }));
  await statusOf("7").toBe("cancelled");
  await next.shutdown();
  await verdict().toContain("Nothing is stuck");
  // The timer that will remove the ended run is no job of the user's.
  await verdict().toContain("0 waiting, 0 delayed");
});

test("check lists the runs that a build would pause, and the build reaches nothing real", async () => {
  const { start, url, engine, iii, log } = await shop();
  await Promise.all([start("small", 1), start("large", 100)]);
  await iii.start(defineWorkflow("refund"), null, { id: "open" });
  await iii.trigger({ function_id: "mail", payload: 1, action: { type: "enqueue", queue: "default" } });
  const folder = project({
    "worker.mjs": `import { defineWorkflow, registerWorker } from ${JSON.stringify(new URL("../../../sdk/dist/index.js", import.meta.url))};
      const iii = registerWorker(${JSON.stringify(url)}, { onError: () => process.exit(1) });
      iii.registerFunction("mail", () => process.exit(1));
      iii.registerTrigger({ type: "state", function_id: "mail", config: {} });
      await iii.scope("boot").set("seed", 1);
      await iii.trigger({ function_id: "mail", payload: 2, action: { type: "enqueue", queue: "default" } });
      iii.handle(defineWorkflow("refund"), () => {});
      iii.handle(defineWorkflow("order"), (total, run) => Promise.all([
        run.step("added", () => process.exit(1)),
        total > Number(process.argv[2]) ? run.sleep("charge", 1) : run.step("charge", () => process.exit(1)),
      ]));`,
  });
  const check = (limit) => run(["workflow", "check", "--json", "--", "node", join(folder, "worker.mjs"), limit]);
  const { code, stdout, stderr } = await check("10");
  expect([code, stderr]).toEqual([10, expect.stringContaining("1 of 3 open runs would pause")]);
  expect(JSON.parse(stdout)).toMatchObject({ id: "large", error: { message: expect.stringContaining("charge") } });
  expect(await check("1000")).toMatchObject({ code: 0, stdout: "" });

  expect(log).toEqual(["charge", "charge"]);
  expect(await engine.call("state::get", { scope: "boot", key: "seed" })).toBeFalsy();
  expect(await values("queue jobs default")).toMatchObject([{ data: 1, failed_attempts: 0 }]);
  expect(await values("workflow list order --status waiting")).toHaveLength(2);
  expect(await cli("workflow check -- false")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching("exit status 1"),
  });
});

test("an engine without the worker says what to add", async () => {
  await servedEngine();
  expect(await cli("workflow list")).toMatchObject({ code: 4, stderr: expect.stringMatching("Add iii-workflow") });
});
