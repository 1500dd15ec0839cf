import { stringifyJson } from "@iii-ts/core/protocol";
import { ROOM } from "./room.ts";

/** A user's value as JSON text. The page never parses it, so it cannot round a long integer. */
export interface Excerpt {
  text: string;
  /** Of the whole value, as stored. */
  bytes: number;
  isWhole: boolean;
}

export function clip(text: string, room: number): string {
  return text.length <= room ? text : `${text.slice(0, room).toWellFormed()}…`;
}

/** Indented where there is room for that. */
export function excerptOf(value: unknown, room: number): Excerpt {
  const compact = stringifyJson(value);
  const indented = room > ROOM.line && compact.length <= room ? stringifyJson(value, 2) : compact;
  const text = indented.length <= room ? indented : compact;
  return { text: clip(text, room), bytes: Buffer.byteLength(compact), isWhole: text.length <= room };
}
