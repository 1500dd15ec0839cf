import type { Inbox } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/adapter";
import type { OpenInbox } from "./inboxes.ts";
import type { Parts } from "./parts.ts";
import { BODY_BYTES } from "./shared-bodies.ts";

/** How much of a bulk operation or a sweep one turn does. */
export const CHUNK_JOBS = 500;
const CHUNK_BYTES = 8 * MIB;

export interface Sized {
  seq: number;
  bytes: number;
}

/** Selects a `Sized`, without loading the texts that it measures. */
export const SIZED_COLUMNS = `seq, ${BODY_BYTES} + ifnull(octet_length(result), 0) AS bytes`;

/** As many from the front as one turn should handle, and at least one. */
export function withinChunk<Item extends Sized>(items: readonly Item[]): Item[] {
  const chunk: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    chunk.push(item);
    bytes += item.bytes;
    if (chunk.length === CHUNK_JOBS || bytes >= CHUNK_BYTES) break;
  }
  return chunk;
}

/**
 * Runs a bulk operation at one chunk per turn, so that other work goes on in between, and gives the jobs it handled.
 * `begin` runs in the first chunk's transaction. The step it returns gives a count, or `undefined` when nothing is left.
 */
export async function inChunks(
  { database, inboxes }: Parts,
  address: Inbox,
  begin: (inbox: OpenInbox) => (chunkNumber: number) => number | undefined,
): Promise<number> {
  let total = 0;
  let first: { inbox: OpenInbox; step: ReturnType<typeof begin> } | undefined;
  for (let chunkNumber = 0; ; chunkNumber++) {
    const count = await database.write(() => {
      const inbox = inboxes.find(address);
      if (chunkNumber === 0) first = inbox && { inbox, step: begin(inbox) };
      return first?.inbox === inbox ? first?.step(chunkNumber) : undefined;
    });
    if (count === undefined) return total;
    total += count;
  }
}
