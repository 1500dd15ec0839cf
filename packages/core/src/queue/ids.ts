import { createHash, randomUUID } from "node:crypto";

const COUNTS = Array.from({ length: 4096 }, (_, count) => count.toString(16).padStart(3, "0"));
let latest = { time: 0, prefix: "", count: 0 };

/** A version 7 UUID. It starts with the time and a count, which keeps inserts at the end of a store's index. */
export function newJobId(): string {
  const time = Date.now();
  if (time !== latest.time) {
    const digits = time.toString(16).padStart(12, "0");
    latest = { time, prefix: `${digits.slice(0, 8)}-${digits.slice(8)}-7`, count: 0 };
  }
  return latest.prefix + COUNTS[latest.count++ % COUNTS.length] + randomUUID().slice(18);
}

/** A short, stable stand-in for a text. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
