import { digest } from "../ids.ts";
import type { Inbox, Subscription } from "../queue/adapter.ts";

// A subscription's name is its function id, "#" (or "~" if it ends with its connection), and a tag of its identity.
const TAG_LENGTH = 16;

/** The same function and `filter` name the same subscription on every engine, whatever id a client gave its trigger. */
export function subscriptionFor(
  topic: string,
  functionId: string,
  filter: readonly unknown[],
  isEphemeral = false,
): Subscription {
  const tag = digest(JSON.stringify([topic, functionId, ...filter])).slice(0, TAG_LENGTH);
  return { topic, subscription: `${functionId}${isEphemeral ? "~" : "#"}${tag}` };
}

export function functionIdOf({ subscription }: Subscription): string {
  return subscription.slice(0, -TAG_LENGTH - 1);
}

/** What operators know a binding by. */
export function bindingIdOf({ subscription }: Subscription): string {
  return subscription.slice(-TAG_LENGTH);
}

export function isEphemeral({ subscription }: Subscription): boolean {
  return subscription.at(-TAG_LENGTH - 1) === "~";
}

/** The id that users see. The copies of one message share a stored id, so theirs also name the subscription. */
export function publicJobId(inbox: Inbox, storedId: string): string {
  return "queue" in inbox ? storedId : `${storedId}:${bindingIdOf(inbox)}`;
}

export function isSubscriptionJobId(publicId: string): boolean {
  return publicId.at(-TAG_LENGTH - 1) === ":";
}

/** `undefined` if the id belongs to another inbox. */
export function storedJobId(inbox: Inbox, publicId: string): string | undefined {
  const suffix = publicJobId(inbox, "");
  return publicId.endsWith(suffix) ? publicId.slice(0, publicId.length - suffix.length) : undefined;
}
