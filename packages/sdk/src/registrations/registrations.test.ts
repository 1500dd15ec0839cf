import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { connect, probeTriggers, proxyTo } from "../../test-support/clients.ts";

function provideTicks(iii) {
  const steps = [];
  const type = iii.registerTriggerType(
    { id: "tick", description: "Ticks" },
    {
      async registerTrigger({ config }) {
        await nextTurn();
        if (config.every === "never") throw new Error("Too rare.");
        steps.push(`+${config.every}`);
      },
      unregisterTrigger: ({ config }) => void steps.push(`-${config.every}`),
    },
  );
  return { steps, type };
}

test("refused registrations are reported once, however often they are replayed", async () => {
  const { engine, port } = await listeningEngine();
  probeTriggers(engine);
  const { proxy, url } = await proxyTo(port);
  const { iii, errors, synced, next } = connect(url);
  iii.registerFunction("echo", () => {});
  iii.registerTrigger({ type: "probe", function_id: "f", config: { refuse: true } });
  iii.registerTrigger({ type: "cron", function_id: "f" });
  await synced();
  proxy.cut();
  await next("connected");
  await synced();
  expect(errors.map(({ code }) => code).sort()).toEqual([
    "FUNCTION_ID_TAKEN",
    "trigger_registration_failed",
    "trigger_type_not_found",
  ]);
});

test("a provider gets each trigger's steps in order, and its refusal reaches the subscriber", async () => {
  const { url } = await listeningEngine();
  const provider = connect(url);
  const { steps, type } = provideTicks(provider.iii);
  await provider.synced();
  const { iii, errors } = connect(url);
  iii.registerTrigger({ type: "tick", function_id: "f", config: { every: "hour" } }).unregister();
  iii.registerTrigger({ type: "tick", function_id: "f", config: { every: "never" } });
  await expect.poll(() => errors.map(({ message }) => message)).toEqual([expect.stringContaining("Too rare.")]);
  expect(steps).toEqual(["+hour", "-hour"]);

  type.registerFunction("daily", () => "ran", { every: "day" });
  expect(await provider.call("daily")).toBe("ran");
  type.unregister();
  await expect.poll(() => steps).toEqual(["+hour", "-hour", "+day", "-day"]);
});

test("a provider holds no trigger twice after a reconnect, and none after shutdown", async () => {
  const { port } = await listeningEngine();
  const { proxy, url } = await proxyTo(port);
  const { iii } = connect(url);
  const { steps, type } = provideTicks(iii);
  type.registerTrigger("f", { every: "day" });
  await expect.poll(() => steps).toEqual(["+day"]);
  proxy.cut();
  await expect.poll(() => steps).toEqual(["+day", "-day", "+day"]);
  await iii.shutdown();
  expect(steps).toEqual(["+day", "-day", "+day", "-day"]);
});

test("a listener that throws is reported and disturbs nothing", async () => {
  const { iii, errors, call } = connect((await listeningEngine()).url);
  iii.on("connected", () => Promise.reject(new Error("oops")));
  iii.on("connected", () => Promise.reject(new Error("removed")))();
  expect(await call("echo", 1)).toBe(1);
  expect(errors.map(({ message }) => message)).toEqual(["CALLBACK_FAILED: oops"]);
});
