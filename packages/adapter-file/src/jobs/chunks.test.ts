import { readFileSync } from "node:fs";
import { CHUNK_JOBS } from "@iii-ts/core/adapter";
import { expect, it } from "vitest";
import { consume, INBOX, job, PLENTY, Rig, times } from "../test-rig.ts";

const USER_VERSION_AT = 60;
const COUNT = 3 * CHUNK_JOBS + 1;

it("purges over several turns, and spares jobs enqueued meanwhile", async () => {
  const queue = await new Rig().queue();
  await queue.enqueue(times(COUNT, (index) => job({ group: `g${index % 3}` })));
  const purged = queue.control.purge(INBOX);
  await queue.enqueue([job({ id: "later", group: "g0" })]);
  expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: COUNT - CHUNK_JOBS + 1 });
  expect(await purged).toBe(COUNT);
  const { delivered } = await consume(queue);
  await expect.poll(() => delivered).toMatchObject([{ id: "later" }]);
});

it.each(["all", "by id"])("redrives %s in order of death, once, while the jobs die again", async (which) => {
  const queue = await new Rig().queue();
  const { delivered } = await consume(queue, () => ({ type: "dead", error: "{}" }));
  const ids = await queue.enqueue(times(COUNT, () => job()));
  await expect.poll(() => queue.inspect.stats(INBOX)).toMatchObject({ dead: COUNT });
  expect(await queue.deadLetters.redrive(INBOX, which === "all" ? "all" : ids.toReversed())).toBe(COUNT);
  await expect.poll(() => queue.inspect.stats(INBOX)).toMatchObject({ dead: COUNT });
  expect(delivered.map(({ id }) => id)).toEqual([...ids, ...ids]);
  expect(await queue.deadLetters.discard(INBOX, "all")).toBe(COUNT);
});

it("wakes more keys than one sweep takes, and leaves nothing of them or of an expired history", async () => {
  let now = 0;
  const rig = new Rig({ now: () => now, after: () => () => {} });
  const queue = await rig.queue();
  await queue.enqueue(times(2 * (CHUNK_JOBS + 1), (index) => job({ limitKey: `k${index >> 1}` })));
  const finish = async () => ({ type: "done", keep: { result: "1", until: 20 }, filing: { at: now, labels: ["all"] } });
  const consumer = await queue.subscribe(INBOX, finish, { perKey: { rateLimit: { max: 1, perMs: 10 } } });
  for (const [time, waiting] of [
    [0, CHUNK_JOBS + 1],
    [10, 0],
    [20, 0],
  ]) {
    now = time;
    consumer.want(PLENTY);
    await expect.poll(() => queue.inspect.stats(INBOX)).toMatchObject({ waiting, running: 0 });
  }
  await expect.poll(() => queue.control.search(INBOX, ["all"], { limit: 1, maxBytes: 1 })).toEqual({ items: [] });
  await consumer.close();
  await queue.destroy();
  // A file goes back to its first format only if its index is empty.
  expect(readFileSync(queue.guarantees.location).readInt32BE(USER_VERSION_AT)).toBe(1);
});

it("readies more due jobs than one sweep takes, with no further tick of the clock", async () => {
  let now = 0;
  const queue = await new Rig({ now: () => now, after: () => () => {} }).queue();
  await queue.enqueue([...times(COUNT, () => job({ runAt: 5, functionId: "absent" })), job({ id: "last", runAt: 10 })]);
  now = 10;
  const { delivered, consumer } = await consume(queue);
  consumer.want({ ...PLENTY, functions: new Set(["run"]) });
  await expect.poll(() => delivered).toMatchObject([{ id: "last" }]);
});
