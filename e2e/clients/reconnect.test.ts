import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { connect } from "../support/clients.ts";
import { engineForSuite, engineForTest } from "../support/processes.ts";
import { uniqueName } from "../support/steps.ts";
import { SDKS } from "./sdks.ts";

/** A worker with one of each registration. `works` checks that each is in force exactly once. */
async function serviceOf(sdk, address, observer) {
  const name = uniqueName();
  const worker = connect(address, { workerName: name }, sdk.registerWorker);
  worker.record(`${name}::echo`, async (payload) => payload);
  const events = worker.listen("state", `${name}::changed`, { scope: name });
  const messages = worker.listen("durable:subscriber", `${name}::heard`, {
    topic: name,
    queue_config: { type: "fifo" },
  });
  const connections = async () => {
    const { workers } = await observer.call("engine::workers::list", { search: name });
    return workers.map(({ id }) => id);
  };
  const rounds = [];
  async function works() {
    const round = rounds.push(rounds.length + 1);
    expect(await observer.call(`${name}::echo`, { round })).toEqual({ round });
    await observer.set(name, "key", round);
    await observer.publish(name, round);
    await expect.poll(() => [events.map(({ new_value }) => new_value), messages]).toEqual([rounds, rounds]);
    const { registered_triggers } = await observer.call("engine::registered-triggers::list", { search: name });
    expect(registered_triggers.map(({ trigger_type }) => trigger_type).sort()).toEqual(["durable:subscriber", "state"]);
    for (const topic of [name, `state:${name}::changed`]) {
      await expect.poll(() => observer.stats(topic)).toMatchObject({ depth: 0 });
    }
  }
  await worker.registered();
  await works();
  return { works, connections };
}

test("every SDK returns after the engine is stopped, and after it is killed", async () => {
  const engine = await engineForTest();
  const observer = connect(engine);
  const services = await Promise.all(SDKS.map((sdk) => serviceOf(sdk, engine, observer)));
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    await engine.restart(signal);
    for (const { connections, works } of services) {
      await expect.poll(connections).toHaveLength(1);
      await works();
    }
  }
});

describe("beside a half-open socket", () => {
  const engine = engineForSuite();

  test.each(SDKS)("$name is callable and bound once, also after that socket closes", async (sdk) => {
    const proxy = await startProxy(engine.port);
    onTestFinished(proxy.close);
    const { works, connections } = await serviceOf(sdk, { url: `ws://127.0.0.1:${proxy.port}` }, connect(engine));
    const [old] = await connections();
    const closeOldSocket = proxy.strand();
    await expect.poll(async () => (await connections()).some((id) => id !== old)).toBe(true);
    await works();
    closeOldSocket();
    await expect.poll(connections).not.toContain(old);
    await works();
  });
});
