import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { LOAD_QUEUES, startLoad } from "../../support/load.ts";
import { fail, gate } from "../../support/steps.ts";
import { SHORT_LEASE } from "../backends.ts";

const UNDER_LOAD = { queue_configs: LOAD_QUEUES, timing: SHORT_LEASE };
const LONG = { timeout: 180_000 };

export function crashCases(backend) {
  test("killing the worker and the engine under load loses nothing, and keeps order", LONG, async () => {
    const [engine] = await backend.engines(1, UNDER_LOAD);
    const load = await startLoad([engine]);
    await load.flows();
    await load.restartWorker(0, "SIGKILL");
    await load.flows();
    await engine.restart("SIGKILL");
    await load.flows();
    await Promise.all([engine.restart("SIGKILL"), load.restartWorker(0, "SIGKILL")]);
    await load.flows();
    await load.finish();
  });

  if (!backend.isShared) return;

  test("a rolling restart of workers and engines under load dead-letters nothing", LONG, async () => {
    const engines = await backend.engines(2, { queue_configs: LOAD_QUEUES });
    const load = await startLoad(engines, { failsOver: true });
    for (const [index, engine] of engines.entries()) {
      await load.flows();
      await load.restartWorker(index, "SIGTERM");
      await load.flows();
      expect(await engine.terminate()).toMatchObject({ code: 0, stderr: "" });
      await load.flows();
      await engine.start();
    }
    await load.flows();
    await load.finish();
  });

  test("killing one of two engines, then each server, loses nothing and keeps order", LONG, async () => {
    const engines = await backend.engines(2, UNDER_LOAD);
    const load = await startLoad(engines);
    await load.flows();
    await engines[1].kill();
    await load.flows();
    await engines[1].start();
    for (const server of Object.values(backend.servers)) {
      await load.flows();
      await server.kill();
      await server.start();
    }
    await load.flows();
    await load.finish();
  });

  // Events stay with state, so another queue backend would only repeat this.
  if (backend.queue !== backend.state) return;

  test("an engine that wakes after its lease has passed cannot fail an event that another finished", async () => {
    const engines = await backend.engines(2, { timing: SHORT_LEASE });
    const [sleeper, other] = engines.map((engine) => connect(engine));
    const [config, waking] = [{ scope: "s", queue_config: { maxRetries: 1 } }, gate()];
    const stale = sleeper.listen("state", "changed", config, async ({ new_value }) => {
      if (new_value === "contested") fail(await waking.opened);
    });
    await sleeper.set("s", "k", "contested");
    await expect.poll(() => stale).toHaveLength(1);
    engines[0].pause();
    waking.open("too late");
    const fresh = other.listen("state", "changed", config);
    await expect.poll(() => fresh).toHaveLength(1);
    await expect.poll(() => other.stats("state:changed")).toMatchObject({ depth: 0 });
    await other.iii.shutdown();

    engines[0].resume();
    await sleeper.set("s", "k", "next");
    await expect.poll(() => stale.map(({ new_value }) => new_value)).toEqual(["contested", "next"]);
    await expect.poll(() => sleeper.stats("state:changed")).toMatchObject({ depth: 0, dlq_depth: 0 });
  });
}
