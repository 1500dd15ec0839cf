import { checkOptions } from "./option-checks.ts";
import { type Eventually, type Schema, validateOutgoing, validateReceived } from "./validation.ts";

/** A topic's name and type, to share between its publishers and its subscribers. */
export interface TopicDefinition<Payload = unknown, Received = Payload> {
  readonly name: string;
  /** Checked by the publisher, and again before each handler. A message that fails it is dead-lettered at once. */
  readonly payload?: Schema<Payload, Received>;
}

/** A bare name is a topic with no type. */
export type Topic<Payload, Received = unknown> = TopicDefinition<Payload, Received> | string;

export function defineTopic<Payload, Received = Payload>(
  name: string,
  options: { payload?: Schema<Payload, Received> } = {},
): TopicDefinition<Payload, Received> {
  checkOptions.defineTopic(options);
  return { ...options, name };
}

export function definitionOf<Payload, Received>(topic: Topic<Payload, Received>): TopicDefinition<Payload, Received> {
  return typeof topic === "object" && topic !== null ? topic : { name: topic };
}

function messageFor(name: string): () => string {
  return () => `The message for ${JSON.stringify(name)}`;
}

export function checkMessage({ name, payload }: TopicDefinition<unknown, unknown>, data: unknown): Eventually<unknown> {
  return validateOutgoing(payload, data, messageFor(name));
}

export function readMessage<Received>(topic: TopicDefinition<unknown, Received>, data: unknown): Eventually<Received> {
  return validateReceived(topic.payload, data, messageFor(topic.name));
}
