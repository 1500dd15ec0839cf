import { expect } from "vitest";
import { needing } from "../../case.ts";
import { HOUR_MS } from "../../trial.ts";
import { job, keepFor, QUEUE } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

async function isRemoved({ adapter }: Rig): Promise<boolean> {
  await adapter.inspect.removeIfUnused?.(QUEUE);
  return (await adapter.inspect.stats(QUEUE)) === undefined;
}

function keeps(what: string, needs: QueueCase["needs"], use: (rig: Rig) => Promise<unknown>): QueueCase {
  return queueCase(`keeps a queue with ${what}`, needs, async (rig) => {
    await use(rig);
    expect(await isRemoved(rig)).toBe(false);
  });
}

export const unusedCases: QueueCase[] = needing("removeIfUnused", [
  queueCase("removes a drained queue, whose name then works again", [], async (rig) => {
    await rig.enqueue(job("a"));
    await rig.expectBacklog(QUEUE, ["a"]);
    expect(await isRemoved(rig)).toBe(true);
    await rig.enqueue(job("b"));
    await rig.expectBacklog(QUEUE, ["b"]);
  }),
  keeps("a consumer", [], (rig) => rig.receive()),
  keeps("a waiting job", [], (rig) => rig.enqueue(job("a"))),
  keeps("a delayed job", ["runAt"], (rig) => rig.enqueue(job("a", { runAt: Date.now() + HOUR_MS }))),
  keeps("a dead letter", ["deadLetters"], (rig) => rig.bury(job("a"))),
  keeps("a pause", ["control"], (rig) => rig.adapter.control.setPaused(QUEUE, true)),
  keeps("a kept result", ["control"], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive();
    await receiver.finish(["a"], keepFor(HOUR_MS));
    await receiver.close();
  }),
]);
