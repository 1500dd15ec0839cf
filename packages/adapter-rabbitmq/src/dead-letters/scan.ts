import { setTimeout as sleep } from "node:timers/promises";
import type { Inbox } from "@iii-ts/core";
import { deferred, ignore } from "@iii-ts/core/protocol";
import { ConsumerChannel } from "../broker/consumer-channel.ts";
import { DEADLINE_MS, retry } from "../broker/deadline.ts";
import { hasReplyCode } from "../broker/link.ts";
import type { RabbitMqContext } from "../context.ts";
import { decode, type Envelope } from "../jobs/envelope.ts";

/** Gives nothing to leave the letter, or a promise to remove it once that resolves. */
export type Visit = (letter: Envelope) => Promise<unknown> | undefined;

/** The most that a consumer can hold, and so the most letters that one scan can leave in place. */
const LARGEST_PREFETCH = 65_535;
const REMOVAL_PREFETCH = 200;
const RESOURCE_LOCKED = 405;
const POLL_MS = 5;

/**
 * Visits the dead letters of an inbox, oldest first, and gives how many it removed. AMQP can only read a queue by
 * taking its messages, and closing the channel puts them back in order. One scan per connection may run at a time.
 */
export async function scan(context: RabbitMqContext, inbox: Inbox, visit: Visit, removesAll: boolean): Promise<number> {
  const { link, names, topology } = context;
  const { dead, deadLock } = names.of(inbox);
  const count = async (): Promise<number> => (await topology.declarePart(inbox, "dead")).messageCount;
  await retry(
    () =>
      link.request(`locking ${dead}`, (channel) => channel.assertQueue(deadLock, { exclusive: true, durable: false })),
    { maxRetryTime: DEADLINE_MS, shouldRetry: ({ error }) => hasReplyCode(error, RESOURCE_LOCKED) },
  );
  try {
    const total = await count();
    if (total === 0) return 0;
    const channel = new ConsumerChannel(await link.openChannel());
    const removed = await visitAll(channel, dead, total, visit, removesAll).finally(() => channel.close(names.empty));
    // The queue takes its messages back a moment after the channel closes. The next scan must find them all.
    const deadline = performance.now() + DEADLINE_MS;
    while ((await count()) < total - removed && performance.now() < deadline) await sleep(POLL_MS);
    return removed;
  } finally {
    await link.request(`unlocking ${dead}`, (channel) => channel.deleteQueue(deadLock)).catch(ignore);
  }
}

async function visitAll(
  channel: ConsumerChannel,
  queue: string,
  total: number,
  visit: Visit,
  removesAll: boolean,
): Promise<number> {
  const prefetch = Math.min(total, removesAll ? REMOVAL_PREFETCH : LARGEST_PREFETCH);
  const tally = { seen: 0, left: 0, removed: 0 };
  let progress = deferred();
  await channel.consume(queue, prefetch, ({ content, fields }) => {
    // A letter past the total died during this scan, perhaps because this scan redrove it.
    if (tally.seen === total) return;
    tally.seen++;
    const removal = visit(decode(content));
    if (!removal) tally.left++;
    removal?.then(
      () => {
        channel.ack(fields.deliveryTag);
        tally.removed++;
        progress.resolve();
      },
      (error) => channel.abort(error),
    );
    progress.resolve();
  });
  while (tally.left + tally.removed < total && tally.left < prefetch) {
    progress = deferred();
    await channel.expect(progress.promise, `reading ${queue}`);
  }
  return tally.removed;
}
