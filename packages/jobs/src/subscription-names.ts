import type { Inbox, Subscription } from "@iii-ts/core";
import { digest } from "@iii-ts/core/worker";

// A subscription's name is its function id, a sign, and a tag of its identity.
// The sign is "#", or "~" if it ends with its connection, or "+" for an aside.
const TAG_LENGTH = 16;
/** Ends the topic of an aside, so that it gets no copies of what is published. */
const ASIDE_TOPIC_END = "\x1f";

function signOf({ subscription }: Subscription): string | undefined {
  return subscription.at(-TAG_LENGTH - 1);
}

function withSign(inbox: Subscription, sign: string): string {
  return functionIdOf(inbox) + sign + inbox.subscription.slice(-TAG_LENGTH);
}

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

/** What operators know a subscription by. */
export function bindingIdOf(inbox: Subscription): string {
  return (isAside(inbox) ? digest(inbox.subscription) : inbox.subscription).slice(-TAG_LENGTH);
}

export function isEphemeral(inbox: Subscription): boolean {
  return signOf(inbox) === "~";
}

/** Where jobs wait for one trigger, when they were claimed from an inbox that it shares by an engine that lacks it. */
export function asideOf(inbox: Subscription): Subscription {
  return { topic: inbox.topic + ASIDE_TOPIC_END, subscription: withSign(inbox, "+") };
}

export function isAside(inbox: Subscription): boolean {
  return signOf(inbox) === "+" && inbox.topic.endsWith(ASIDE_TOPIC_END);
}

/** Undoes `asideOf`, and leaves any other inbox as it is. */
export function originOf<Name extends object>(name: Name): Name | Subscription {
  const inbox = name as Name & Subscription;
  if (!("subscription" in name && isAside(inbox))) return name;
  return { topic: inbox.topic.slice(0, -ASIDE_TOPIC_END.length), subscription: withSign(inbox, "#") };
}

/**
 * The id that users see. The copies of one message share a stored id, so theirs also name the subscription.
 * A job that is set aside is stored under the id that it had.
 */
export function publicJobId(inbox: Inbox, storedId: string): string {
  return "queue" in inbox || isAside(inbox) ? storedId : `${storedId}:${bindingIdOf(inbox)}`;
}

export function isSubscriptionJobId(publicId: string): boolean {
  return publicId.at(-TAG_LENGTH - 1) === ":";
}

/** `undefined` if the id belongs to another inbox. */
export function storedJobId(inbox: Inbox, publicId: string): string | undefined {
  const suffix = publicJobId(inbox, "");
  return publicId.endsWith(suffix) ? publicId.slice(0, publicId.length - suffix.length) : undefined;
}

/** The name that users know an inbox by. */
export function nameOf(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : originOf(inbox).topic;
}
