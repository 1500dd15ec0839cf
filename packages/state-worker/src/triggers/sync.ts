import type { FullQueueAdapter, NewJob, Subscription } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";
import { type Bindings, type JobWait, waitForJob } from "@iii-ts/jobs";

const LONGEST_WAIT_MS = 5000;

export type SyncEvent = NewJob & { to: Subscription };

/** Resolves once each event's first attempt has ended, or after 5 s. Never rejects: the write is already committed. */
export async function awaitFirstAttempts(
  events: readonly SyncEvent[],
  writer: Peer,
  outbox: FullQueueAdapter,
  bindings: Bindings,
): Promise<void> {
  const waits: JobWait[] = [];
  let isOver = false;
  const follow = async ({ to, id, group }: SyncEvent): Promise<unknown> => {
    const local = bindings.find(to);
    const running = local?.runner.runningIn(group, writer);
    // This event is queued behind the very handler that wrote it. One of this write's own may have started already.
    if (running !== undefined && !events.some((event) => event.id === running)) return;
    const isHeld = local?.isHeld || (outbox.guarantees?.shared && (await outbox.inspect.stats(to))?.consumers);
    if (!isHeld || isOver) return;
    const wait = waitForJob(outbox.control, to, id, ({ attempts }) => attempts > 0, writer);
    waits.push(wait);
    return wait.result;
  };
  await settlesWithin(Promise.allSettled(events.map(follow)), LONGEST_WAIT_MS);
  isOver = true;
  for (const wait of waits) wait.fail(undefined);
}
