import type { FullQueueAdapter, Inbox, Subscription } from "@iii-ts/core";
import { forwardTo } from "@iii-ts/core/worker";
import { subscriptionFor } from "@iii-ts/jobs";
import { RELAY_INBOX } from "./parcel.ts";

/** What operators know the parcels by. Their own inbox's name could be taken for a user's queue. */
export const RELAY_NAME = "state::transaction";
export const SHOWN: Subscription = subscriptionFor(RELAY_NAME, RELAY_NAME, []);

type Method = (...args: unknown[]) => unknown;

/** Every method of these parts that concerns one inbox takes it first. */
function redirected<Part extends object>(part: Part): Part {
  const methods = Object.entries(forwardTo(part)).filter(([, method]) => typeof method === "function") as [
    string,
    Method,
  ][];
  const redirect =
    (method: Method) =>
    (first: Partial<Subscription> | undefined, ...rest: unknown[]) =>
      method(first?.subscription === SHOWN.subscription ? RELAY_INBOX : first, ...rest);
  return Object.fromEntries(methods.map(([name, method]) => [name, redirect(method)])) as Part;
}

/** The outbox as the operators' functions see it: while it holds parcels, they are one more subscription. */
export function showingParcels(outbox: FullQueueAdapter): FullQueueAdapter {
  const { inspect, deadLetters, control } = outbox;
  const inboxes = async (): Promise<Inbox[]> => {
    const [stored, stats] = await Promise.all([inspect.inboxes(), inspect.stats(RELAY_INBOX)]);
    const isInUse = stats && (stats.waiting || stats.delayed || stats.running || stats.dead || stats.paused);
    return isInUse ? [...stored, SHOWN] : stored;
  };
  return {
    ...forwardTo(outbox),
    inspect: { ...redirected(inspect), inboxes },
    deadLetters: redirected(deadLetters),
    control: redirected(control),
  };
}
