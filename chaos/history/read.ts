import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import type { Placed } from "./entries.ts";

/** Reads a history from the byte `start` on. A torn line is left out: its writer never went past it. */
export async function readHistory(file: string, start = 0): Promise<Placed[]> {
  // Every entry follows a line break, so what comes before the first is at most the end of an earlier one.
  const [, ...lines] = (await text(createReadStream(file, { start }))).split("\n");
  return lines.flatMap((line, index) => (line.endsWith("}") ? { ...JSON.parse(line), line: index + 2 } : []));
}
