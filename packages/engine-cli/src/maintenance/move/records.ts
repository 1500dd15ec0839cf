import { queueOf } from "@iii-ts/core/worker";
import type { Home } from "@iii-ts/maintenance";
import { queueOfRecord } from "@iii-ts/queue-worker";

/** Such a record is about the backend that holds it, and so never goes to another. */
export function isAboutPlacement(name: string): boolean {
  return name.startsWith("placement/");
}

/** Copies the stored settings of the queues that `to` takes, unless it has its own. */
export async function copyRecords(from: Home, to: Home): Promise<void> {
  const [source, target] = [from, to].map(({ backend }) => queueOf(backend.adapter)?.records);
  if (!source || !target) return;
  const present = await target.list("");
  for (const [name, value] of await source.list("")) {
    const queue = queueOfRecord(name);
    const isWanted = queue === undefined ? !isAboutPlacement(name) : to.owns({ queue });
    if (isWanted && !present.has(name)) await target.put(name, value);
  }
}
