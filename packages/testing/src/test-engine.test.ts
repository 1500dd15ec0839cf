import { setTimeout as sleep } from "node:timers/promises";
import { defineFunction, TriggerAction } from "@iii-ts/sdk";
import { expect, onTestFinished, test } from "vitest";
import { startTestEngine } from "./index.ts";

async function started(options) {
  const engine = await startTestEngine(options);
  onTestFinished(engine.stop);
  return engine;
}

const send = { function_id: "mail::send", action: TriggerAction.Enqueue({ queue: "mail" }) };

test("an hour of backoff passes when the test says so", async () => {
  const { iii, clock } = await started({ now: 0, queue: { queue_configs: { mail: { backoff_ms: 3_600_000 } } } });
  const times = [];
  iii.registerFunction("mail::send", () => {
    if (times.push(clock.now()) === 1) throw new Error("mailbox full");
  });
  await iii.trigger(send);
  await clock.advance("59m");
  expect(times).toEqual([0]);
  await clock.advance("1m");
  expect(times).toEqual([0, 3_600_000]);
});

test("time waits for a handler that does real work, so it is not timed out", async () => {
  const { iii, clock } = await started({ patienceMs: 60_000 });
  const aborted = [];
  iii.registerFunction("mail::send", async (_payload, _metadata, { signal }) => {
    await sleep(20);
    aborted.push(signal.aborted);
  });
  await iii.trigger(send);
  await clock.advance("1d");
  expect(aborted).toEqual([false]);
});

test.each(["crash", "timeout"])(
  "a handler that takes over from a hanging one after a %s is waited for",
  async (end) => {
    const { iii, clock, connect, crash, settle } = await started({
      queue: { queue_configs: { mail: { timeout_ms: 1000, backoff_ms: 0 } } },
    });
    const first = connect();
    const hanging = first.registerFunction("mail::send", () => new Promise(() => {}));
    await iii.trigger(send);
    await settle();
    let sent = 0;
    iii.registerFunction("mail::send", async () => {
      await sleep(20);
      sent++;
    });
    if (end === "crash") crash(first);
    else hanging.unregister();
    await clock.advance(end === "crash" ? 0 : 1000);
    expect(sent).toBe(1);
  },
);

test("a wait for a result times out by the test's clock, however long it is", async () => {
  const { iii, clock } = await started();
  const job = await iii.enqueue(defineFunction("mail::send"), undefined, { keep_result: true });
  const failures = [];
  job.result({ timeoutMs: 60_000 }).catch(({ code }) => failures.push(code));
  await clock.advance("59s");
  expect(failures).toEqual([]);
  await clock.advance("1s");
  expect(failures).toEqual(["AWAIT_TIMEOUT"]);
});

test("bad options are refused", async () => {
  await expect(startTestEngine({ now: "yesterday" })).rejects.toThrow(/ISO 8601/);
  await expect((await started()).clock.advance(-1)).rejects.toThrow(/such as 90s/);
});
