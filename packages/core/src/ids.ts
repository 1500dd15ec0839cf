import { createHash, randomUUID } from "node:crypto";

/** A version 7 UUID. Its time prefix keeps inserts at the end of a store's index. */
export function newJobId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

/** A short, stable stand-in for a text. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
