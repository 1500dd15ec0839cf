import { ignore } from "@iii-ts/core/protocol";
import type { ConsumerChannel } from "./consumer-channel.ts";

const CHECK_INTERVAL_MS = 3000;
/** A queue whose leader is slow also reports no consumers. */
const STRIKES = 3;

/** Ends the channel if the broker has forgotten one of its consumers, as it does one that joins a queue being deleted. */
export function watchConsumers(channel: ConsumerChannel): void {
  if (!channel.isOpen) return;
  let strikes = 0;
  const check = async (): Promise<void> => {
    const counts = await Promise.all([...channel.consuming.values()].map((queue) => channel.count(queue)));
    const forgotten = counts.find(({ consumerCount }) => consumerCount === 0);
    strikes = forgotten ? strikes + 1 : 0;
    if (strikes === STRIKES) await channel.abort(new Error(`the broker lost the consumer of ${forgotten?.queue}`));
    else if (channel.isOpen) timer.refresh();
  };
  // A count that fails ends the channel.
  const timer = setTimeout(() => check().catch(ignore), CHECK_INTERVAL_MS);
  channel.onEnd.add(() => clearTimeout(timer));
}
