import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { silentLogger } from "../../observe/logger.ts";
import { openMemoryQueue } from "./memory-queue.ts";

// The adapter testkit covers the contract. These tests cover what only this queue promises.

const INBOX = { queue: "q" };
const DAY_MS = 86_400_000;

function setUp() {
  let now = 0;
  const timers = new Set();
  const clock = {
    now: () => now,
    after(ms, callback) {
      const timer = { at: now + ms, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };
  const queue = openMemoryQueue({ clock, log: silentLogger });
  return {
    queue,
    timers,
    enqueue: (id, fields) => queue.enqueue([{ to: INBOX, id, body: "1", enqueuedAt: now, ...fields }]),
    /** Gives the list that collects the id and time of each delivery. */
    async consume(answer = () => ({ type: "done" }), options = {}) {
      const deliveries = [];
      const deliver = async (job) => {
        deliveries.push(`${job.id}@${now}`);
        return answer(job);
      };
      (await queue.subscribe(INBOX, deliver, options)).want({ jobs: 10, bytes: 100 });
      return deliveries;
    },
    /** Stops at each time given, for long enough that the queue does all that it is going to. */
    async moveThrough(...times) {
      for (const time of times) {
        now = time;
        for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.callback();
        for (let turn = 0; turn < 10; turn++) await nextTurn();
      }
    },
  };
}

it("delays and retries by the clock that it is given", async () => {
  const { enqueue, consume, moveThrough } = setUp();
  await enqueue("a", { runAt: DAY_MS });
  const deliveries = await consume(({ attempts }) =>
    attempts === 0 ? { type: "retry", at: 2 * DAY_MS, error: "{}" } : { type: "done" },
  );
  await moveThrough(0, DAY_MS - 1, DAY_MS, 2 * DAY_MS - 1, 2 * DAY_MS);
  expect(deliveries).toEqual([`a@${DAY_MS}`, `a@${2 * DAY_MS}`]);
});

it("slides a rate limit's window by that clock", async () => {
  const { enqueue, consume, moveThrough } = setUp();
  const deliveries = await consume(undefined, { rateLimit: { max: 2, perMs: 100 } });
  await enqueue("a");
  await moveThrough(0, 60);
  for (const id of "bcde") await enqueue(id);
  await moveThrough(60, 99, 100, 159, 160, 199, 200);
  expect(deliveries).toEqual(["a@0", "b@60", "c@100", "d@160", "e@200"]);
});

it("ends a kept result by that clock, and then holds no timer", async () => {
  const { queue, timers, enqueue, consume, moveThrough } = setUp();
  await enqueue("a");
  await consume(() => ({ type: "done", keep: { result: "1", until: DAY_MS } }));
  await moveThrough(0, DAY_MS - 1);
  expect(await queue.control.get(INBOX, "a")).toMatchObject({ status: "done" });
  await moveThrough(DAY_MS);
  expect(await queue.control.get(INBOX, "a")).toBeUndefined();
  expect(timers.size).toBe(0);
});

it("counts a job that is due as waiting, and times idleness, with no consumer open", async () => {
  const { queue, enqueue, moveThrough } = setUp();
  await (await queue.subscribe(INBOX, async () => ({ type: "done" }))).close();
  await enqueue("a", { runAt: 500 });
  await moveThrough(500);
  expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: 1, delayed: 0, idleMs: 500 });
});

it("keeps serving a consumer whose inbox was removed", async () => {
  const { queue, enqueue, consume, moveThrough } = setUp();
  const deliveries = await consume();
  await enqueue("old", { runAt: 5 });
  await queue.inspect.remove(INBOX);
  await enqueue("new");
  await moveThrough(5);
  expect(deliveries).toEqual(["new@5"]);
});

it("leaves nothing behind of finished jobs, their groups, functions or dedup keys", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const { queue, enqueue } = setUp();
  (await queue.subscribe(INBOX, async () => ({ type: "done" }))).want({ jobs: 100, bytes: 1000 });
  let made = 0;
  const heapAfter = async (count) => {
    for (const end = made + count; made < end; made++) {
      await enqueue(`j${made}`, { group: `g${made}`, functionId: `f${made}`, dedupKey: `k${made}` });
      if (made % 50 === 0) await nextTurn();
    }
    await expect.poll(() => queue.inspect.stats(INBOX)).toMatchObject({ waiting: 0, running: 0 });
    collectGarbage();
    return process.memoryUsage().heapUsed;
  };
  const warm = await heapAfter(5000);
  // One map entry left for each job would come to more than twice this.
  expect((await heapAfter(50_000)) - warm).toBeLessThan(1_000_000);
});
