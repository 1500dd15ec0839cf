import type { Logger } from "@iii-ts/core";
import { isSameEntry, type OpenEntry } from "./entries.ts";

/** A backend's record of the worker's other backends at the last start, as pairs of a store's id and its label. */
const NEIGHBOURS = "placement/neighbours";

/** Warns of the backends that the last start had and this one lacks. They cannot be opened, and may well be empty. */
export async function warnOfDeparted(entries: readonly OpenEntry[], log: Logger): Promise<void> {
  const lasting = entries.filter(({ outlastsEngine }) => outlastsEngine);
  const departed = new Set<string>();
  for (const entry of lasting) {
    const { adapter } = entry.backend;
    const records = entry.queue?.records;
    if (!records || entry.allowsOtherData) continue;
    const stored = (await records.list(NEIGHBOURS)).get(NEIGHBOURS);
    for (const [id, label] of JSON.parse(stored ?? "[]") as [string, string][]) {
      if (!entries.some(({ storeId }) => storeId === id)) departed.add(label);
    }
    // Engines that share a backend each have their own files.
    const neighbours = lasting
      .filter((other) => !isSameEntry(other, entry))
      .filter(
        ({ storeId, backend }) =>
          storeId !== entry.storeId && (backend.adapter.guarantees?.shared || !adapter.guarantees?.shared),
      )
      .map(({ storeId, label }) => [storeId, label]);
    const current = neighbours.length > 0 ? JSON.stringify(neighbours) : undefined;
    if (current !== stored) await records.put(NEIGHBOURS, current);
  }
  for (const backend of departed) {
    log.warn(
      { backend },
      "A backend has left the config since the last start. If it holds data, list it again with an empty list of names, and run: iii move",
    );
  }
}
