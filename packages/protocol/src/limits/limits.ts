import { EngineError } from "../errors/errors.ts";

export const MIB = 1024 * 1024;

export const LIMITS = {
  /** The default of `max_value_bytes`. */
  valueBytes: 8 * MIB,
  messageBytes: 32 * MIB,
  /** The objects and arrays in a message to the engine. */
  messageContainers: 2_000_000,
  /** The items and fields of all of those. */
  messageItems: 5_000_000,
  nesting: 128,
  /** A scope or a key. */
  keyBytes: 1024,
  /** A queue, topic or function name. */
  nameBytes: 200,
  transactionItems: 1000,
  /** Any list in a request that has no limit of its own. */
  listItems: 10_000,
} as const;

/** Counts UTF-8 bytes only when the length leaves doubt. */
export function exceedsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes;
}

/** Refuses what some backend would truncate, or confuse with another name. */
export function checkName(role: string, name: string, maxBytes: number = LIMITS.nameBytes): void {
  if (exceedsBytes(name, maxBytes)) {
    throw new EngineError(
      "NAME_TOO_LONG",
      `The ${role} is ${Buffer.byteLength(name)} bytes and the limit is ${maxBytes}. Use a shorter one, such as a hash.`,
    );
  }
  if (name.includes("\0") || !name.isWellFormed()) {
    throw new EngineError(
      "INVALID_NAME",
      `The ${role} ${JSON.stringify(name)} holds a NUL or a lone surrogate. Remove or encode it.`,
    );
  }
}
