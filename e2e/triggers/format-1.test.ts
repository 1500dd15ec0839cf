import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { hasRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { startBackends } from "../formats/fixtures.ts";
import { engineForTest } from "../support/processes.ts";
import { byKey, fleet } from "./fleet.ts";

const isSmall = (n) => n < 100;

async function enginesOn(backend, bins) {
  const { state, queue, stop } = await startBackends(backend);
  onTestFinished(stop);
  const workers = [
    { name: "iii-state", config: { adapter: state } },
    { name: "iii-queue", config: { adapter: queue } },
  ];
  return Promise.all(bins.map((bin) => engineForTest({ bin, config: { workers } })));
}

async function upgrade(engine) {
  engine.bin = BIN;
  await engine.restart();
}

describe.runIf(hasReleased)("triggers that an engine of format 1 stored", () => {
  test("hand their backlog to a changed trigger, and a leftover inbox replays nothing", async () => {
    const [engine] = await enginesOn("file", [await releasedBin()]);
    const [changes, messages] = [1, 2].map(() => fleet([engine.url], onTestFinished));
    await (await changes.watch({})).stop();
    const live = await changes.watch({ key_prefix: "a" });
    await changes.write("a=1");
    await expect.poll(() => changes.runs).toEqual(["a=1"]);
    await live.stop();
    await changes.write("a=2");
    await (await messages.subscribe({ when: isSmall })).stop();
    await messages.publish(1);

    await upgrade(engine);
    await (await changes.watch({ key_prefix: "a" })).stop();
    await changes.write("a=3");
    await Promise.all([changes.watch({ key: "a" }), messages.subscribe({})]);
    await Promise.all([changes.write("a=4"), messages.publish(2)]);
    await expect
      .poll(() => [changes.runs, messages.runs.toSorted()])
      .toEqual([
        ["a=1", "a=2", "a=3", "a=4"],
        [1, 2],
      ]);
  });

  test.runIf(hasRedis)("run once when they are held on an old engine and a new one", async () => {
    const urls = (await enginesOn("redis", [await releasedBin(), BIN])).map(({ url }) => url);
    const fleets = [urls, urls.toReversed()].map((each) => [1, 2].map(() => fleet(each, onTestFinished)));
    const numbers = Array.from({ length: 20 }, (_, n) => n);
    const written = numbers.map((n) => `k${n % 4}=${n}`);
    for (const [changes, messages] of fleets) {
      for (const _engine of urls) {
        await changes.watch({ key_prefix: "k", when: isSmall });
        await messages.subscribe({ when: isSmall });
      }
      await Promise.all([changes.write(...written), messages.publish(...numbers)]);
    }
    for (const [changes, messages] of fleets) {
      await expect.poll(() => byKey(changes.runs)).toEqual(byKey(written));
      await expect.poll(() => messages.runs.toSorted((a, b) => a - b)).toEqual(numbers);
    }
  });
});
