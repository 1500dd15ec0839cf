import { createHash, randomUUID } from "node:crypto";

let latest = { time: 0, prefix: "" };

/** A version 7 UUID. Its time prefix keeps inserts at the end of a store's index. */
export function newJobId(): string {
  const time = Date.now();
  if (time !== latest.time) {
    const digits = time.toString(16).padStart(12, "0");
    latest = { time, prefix: `${digits.slice(0, 8)}-${digits.slice(8)}-7` };
  }
  return latest.prefix + randomUUID().slice(15);
}

/** A short, stable stand-in for a text. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
