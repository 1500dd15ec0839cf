import { type Inbox, inboxKey, type Job } from "@iii-ts/core";
import { digest, UNREADABLE_HEADERS } from "@iii-ts/core/adapter";
import type { BrokerMessage, PulledMessage } from "./broker.ts";

/** The jobs of each function have their own channel, so an engine pulls only those that it can run. */
export function channelOf(inbox: Inbox, functionId: string | undefined): string {
  return digest(JSON.stringify([inboxKey(inbox), functionId]));
}

/** One line of JSON, then the body as it is. */
export function seal(channel: string, id: string, { body, ...fields }: Job): BrokerMessage {
  return { channel, id, text: `${JSON.stringify([id, fields])}\n${body}` };
}

export function unseal({ text, deliveries }: PulledMessage): { id: string; job: Job } {
  const end = text.indexOf("\n");
  try {
    const [id, fields] = JSON.parse(text.slice(0, end));
    if (typeof fields.id !== "string") throw new TypeError("Not a job");
    return { id, job: { ...fields, body: text.slice(end + 1), interruptions: fields.interruptions + deliveries - 1 } };
  } catch {
    const id = digest(text);
    const counts = { enqueuedAt: Date.now(), attempts: 0, interruptions: 0 };
    return { id, job: { id, body: JSON.stringify(text), headers: UNREADABLE_HEADERS, ...counts } };
  }
}
