import { openSync, writeSync } from "node:fs";

/**
 * Gives the function that adds an entry to a history. Each is one write, which outlasts a kill of its process.
 * The line break comes first, so that a write which a kill tears spoils no other entry.
 */
export function appenderTo(file) {
  const descriptor = openSync(file, "a");
  return (entry) => writeSync(descriptor, `\n${JSON.stringify({ ...entry, time: Date.now() })}`);
}
