/** A call of one of the batch script's operations. */
export interface Operation {
  name: string;
  /** Sent as JSON, so it never holds users' JSON. */
  arguments: unknown;
  /** Sent as they are. `arguments` refers to them by number, from 1. */
  texts?: string[];
  /** Roughly how many jobs or keys it touches. Default: 1. */
  weight?: number;
  /** A server that is full refuses it. */
  needsMemory?: boolean;
  mayCreateInbox?: boolean;
  /** It has a large body for many inboxes. */
  wantsSharing?: boolean;
}

/** These keep one script short, since Redis serves nobody else meanwhile. A single operation may exceed them. */
export const BATCH_WEIGHT = 2000;
export const BATCH_BYTES = 8 * 1024 * 1024;

export function bytesOf({ texts = [] }: Operation): number {
  let bytes = 0;
  for (const text of texts) bytes += text.length;
  return bytes;
}

/** Lua's JSON parser rejects a lone surrogate, which would fail every operation in the batch. */
export function toLuaJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return JSON.stringify(value, (_key, item) => (typeof item === "string" ? item.toWellFormed() : item));
}
