import type { JsonText } from "@iii-ts/core";

/** A group, or with `item` one item of it. */
export interface Address {
  stream: string;
  group: string;
  item?: string | undefined;
}

export interface Change extends Address {
  type: "create" | "update" | "delete" | "event";
  /** The item's value, or what `stream::send` sent. */
  data: JsonText;
}

export interface StreamEvent extends Change {
  /** Microseconds since the Unix epoch. It rises with each event of a group. */
  stamp: number;
}

type Content = { type: Change["type"] | "sync"; data: JsonText } | { type: "unauthorized"; data?: undefined };

/** What a socket sends, and what a `stream` trigger delivers. */
export function frameOf({ stream, group, item }: Address, { type, data }: Content, timestamp: number): JsonText {
  const head = JSON.stringify({ type: "stream", timestamp, streamName: stream, groupId: group, id: item ?? null });
  const body = data === undefined ? "" : `,"${type === "event" ? "event" : "data"}":${data}`;
  return `${head.slice(0, -1)},"event":{"type":"${type}"${body}}}`;
}

/** The same for the items of one group, and for no others. */
export function groupIdOf({ stream, group }: Address): string {
  return JSON.stringify([stream, group]);
}
