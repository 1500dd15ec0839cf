import type { Inbox } from "@iii-ts/core";
import type { OpenInbox } from "./inboxes.ts";
import type { Parts } from "./job-table.ts";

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
