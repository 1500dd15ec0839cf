import { describe, expect, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { scrape } from "../../test-support/scrape.ts";
import { BACKENDS, useBackend } from "../backends/backends.ts";
import { connect } from "../support/clients.ts";
import { nodeForTest } from "../support/processes.ts";
import { startTraffic, TRAFFIC_SETTINGS } from "./traffic.ts";

async function restartInTurn(engines, traffic) {
  for (const engine of engines) {
    await traffic.flows();
    expect(await engine.terminate()).toMatchObject({ code: 0, stderr: "" });
    await engine.start();
  }
  await traffic.flows();
}

async function expectUnnoticed(traffic) {
  expect(traffic.failures).toEqual([]);
  await traffic.caughtUp();
  expect(traffic.repeats()).toEqual([]);
}

async function busiestOf(engines) {
  const counts = await Promise.all(engines.map(async ({ url }) => (await scrape(url)).iii_connected_workers));
  return engines[counts.indexOf(Math.max(...counts))];
}

async function diagnosisOf({ url }) {
  const { code, stdout } = await nodeForTest([BIN, "status", "--check", "--json", "--url", url]).ended;
  const { engines, verdict, stuck } = JSON.parse(stdout);
  const problems = stuck.map(({ name, problems }) => [name, ...problems.map(({ code }) => code)].join(" "));
  return { code, engines: engines.map(({ pid }) => pid).sort(), verdict, problems };
}

for (const name of ["redis", "postgres"]) {
  describe.runIf(BACKENDS[name].isAvailable)(`three engines on ${name}`, () => {
    const backend = useBackend(BACKENDS[name]);

    test("hide a rolling restart and a deploy, lose nothing to a kill, and agree on what is stuck", async () => {
      const engines = await backend.engines(3, {
        ...TRAFFIC_SETTINGS,
        timing: { lease_ms: 6000 },
      });
      const traffic = await startTraffic(engines.map(({ url }) => url).join(), 2);

      await restartInTurn(engines, traffic);
      await expectUnnoticed(traffic);
      await traffic.deployWorkers();
      await traffic.flows();
      await expectUnnoticed(traffic);

      await traffic.expectCrashes();
      await (await busiestOf(engines)).restart("SIGKILL");
      await traffic.flows();
      await traffic.finish();
      expect(traffic.failures.filter(({ reason }) => !["OUTCOME_UNKNOWN", "NOT_APPLIED"].includes(reason))).toEqual([]);

      // One engine has the only worker of a function, which is busy. Another function has no worker anywhere.
      const { enqueue, record } = connect(engines[0]);
      const runs = record("busy", () => new Promise(() => {}));
      for (const _ of "ab") await enqueue("ordered", "busy", { lane: "busy" });
      await enqueue("default", "absent", {});
      await expect.poll(() => runs.length).toBe(1);
      const diagnosis = {
        code: 8,
        engines: engines.map(({ run }) => run.child.pid).sort(),
        verdict: { state: "stuck", summary: expect.stringContaining("1 problem"), blind_spots: [] },
        problems: ["default no_worker"],
      };
      await expect.poll(() => Promise.all(engines.map(diagnosisOf))).toEqual(engines.map(() => diagnosis));
    }, 180_000);
  });
}

describe("the only engine", () => {
  const backend = useBackend(BACKENDS.file);

  test("restarts as a pause", async () => {
    const engines = await backend.engines(1, TRAFFIC_SETTINGS);
    const traffic = await startTraffic(engines[0].url, 1);
    await restartInTurn(engines, traffic);
    await traffic.finish();
    await expectUnnoticed(traffic);
  });
});
