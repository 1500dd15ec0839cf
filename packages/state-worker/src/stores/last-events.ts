import { setTimeout as sleep } from "node:timers/promises";
import type { FullQueueAdapter, Logger } from "@iii-ts/core";
import { isEphemeral } from "@iii-ts/jobs";

// The shutdown of an outbox that lives in memory, which no later start can finish.

const LOOK_EVERY_MS = 10;

/** Leaves out the broadcasts, which end with their connections anyway. */
async function countsOf({ inspect }: FullQueueAdapter): Promise<{ pending: number; running: number; dead: number }> {
  const counts = { pending: 0, running: 0, dead: 0 };
  for (const inbox of await inspect.inboxes()) {
    if ("topic" in inbox && isEphemeral(inbox)) continue;
    const { waiting = 0, delayed = 0, running = 0, dead = 0 } = (await inspect.stats(inbox)) ?? {};
    counts.pending += waiting + delayed + running;
    counts.running += running;
    counts.dead += dead;
  }
  return counts;
}

/** Resolves once the outbox is empty or has stopped moving, or at `deadline`. */
export async function untilDelivered(outbox: FullQueueAdapter, deadline: Promise<void>): Promise<void> {
  let isOver = false;
  void deadline.then(() => {
    isOver = true;
  });
  for (let before: number | undefined; !isOver; await sleep(LOOK_EVERY_MS)) {
    const { pending, running } = await countsOf(outbox);
    if (pending === 0 || (running === 0 && pending === before)) return;
    before = running === 0 ? pending : undefined;
  }
}

export async function reportUndelivered(outbox: FullQueueAdapter, adapter: string, log: Logger): Promise<void> {
  const { pending, dead } = await countsOf(outbox);
  if (pending + dead === 0) return;
  log.warn(
    { adapter, undelivered: pending, dead_letters: dead },
    "Trigger events were lost at shutdown, because this state adapter keeps them in memory",
  );
}
