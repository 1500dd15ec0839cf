import { systemClock } from "@iii-ts/core";
import { expect, it } from "vitest";
import { consume, INBOX, job, Rig, spyOnOpen, times } from "../test-rig.ts";

it("keeps what a killed engine acknowledged, and runs its running jobs again in their places", async () => {
  let now = Date.now() + 3_600_000;
  const rig = new Rig({ ...systemClock, now: () => now });
  const { signal } = await rig.inChild(`
    const [state, queue] = [await open("state"), await open("queue")];
    await Promise.all(Array.from({ length: 1000 }, (_, index) => state.set("s", "k" + index, "1")));
    await queue.subscribe({ topic: "t", subscription: "s" }, () => {});
    const to = { queue: "work" };
    await queue.enqueue(["a", "b", "c"].map((id) => ({ to, id, body: "{}", enqueuedAt: 1, group: "g" })));
    const consumer = await queue.subscribe(to, () => process.kill(process.pid, "SIGKILL"));
    consumer.want({ jobs: 10, bytes: 1000 });`);
  expect(signal).toBe("SIGKILL");

  const { transactional } = await rig.state();
  const { entries } = await transactional.scan("s", { prefix: "", limit: 2000, maxBytes: 10_000 });
  expect(entries).toHaveLength(1000);

  const queue = await rig.queue();
  now += 5;
  const subscription = await queue.inspect.stats({ topic: "t", subscription: "s" });
  expect(subscription).toMatchObject({ collecting: true, consumers: 0, idleMs: 5 });
  expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: 3, running: 0 });
  const { delivered } = await consume(queue);
  await expect.poll(() => delivered.length).toBe(3);
  expect(delivered).toMatchObject([
    { id: "a", attempts: 0, interruptions: 1 },
    { id: "b", interruptions: 0 },
    { id: "c", interruptions: 0 },
  ]);
});

it("finishes a removal that a stop cut short, and spares a new inbox of that name", async () => {
  const rig = new Rig();
  const stopped = await rig.queue();
  await stopped.enqueue(times(2000, (index) => job({ group: `g${index}` })));
  await Promise.all([stopped.inspect.remove(INBOX), stopped.enqueue([job({ id: "new" })]), stopped.destroy()]);

  const [queue, sqlite] = await spyOnOpen(() => rig.queue());
  const count = (table: string) => sqlite.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: 1 });
  await expect.poll(() => ["jobs", "groups", "inboxes"].map(count)).toEqual([1, 0, 1]);
  expect(await queue.control.get(INBOX, "new")).toBeDefined();
});
