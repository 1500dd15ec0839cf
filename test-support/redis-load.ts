import { expect } from "vitest";
import { consume, DONE, increment, job, openQueue, openState } from "./redis-adapters.ts";

/** Keeps a counter and a queue busy, until `finish` checks that nothing acknowledged was lost or doubled. */
export async function startLoad(settings) {
  const [state, producer, worker] = await Promise.all([openState(settings), openQueue(settings), openQueue(settings)]);
  const { ids } = await consume(worker, { outcome: DONE });
  const [counts, stored, failures] = [[], [], []];
  let isRunning = true;
  async function repeat(call) {
    while (isRunning) await call().catch((error) => failures.push(error));
  }
  const loops = [
    repeat(async () => counts.push(JSON.parse((await increment(state)).after).n)),
    repeat(async () => stored.push(...(await producer.enqueue([job()])))),
  ];
  async function goesOn() {
    const before = [counts.length, stored.length];
    await expect.poll(() => Math.min(counts.length - before[0], stored.length - before[1])).toBeGreaterThan(10);
  }
  await goesOn();
  return {
    state,
    failures,
    goesOn,
    async finish() {
      await goesOn();
      isRunning = false;
      await Promise.all(loops);
      expect(counts.filter((count, at) => count <= counts[at - 1])).toEqual([]);
      expect(counts.at(-1)).toBeLessThanOrEqual(counts.length + failures.length);
      await expect.poll(ids).toContain(stored.at(-1));
      const acknowledged = new Set(stored);
      expect(ids().filter((id) => acknowledged.has(id))).toEqual(stored);
    },
  };
}
