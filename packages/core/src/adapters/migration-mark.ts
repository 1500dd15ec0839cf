import { EngineError } from "@iii-ts/protocol";
import type { QueueAdapter, Subscription } from "../queue/adapter.ts";
import type { StateAdapter } from "../state/adapter.ts";

/** A backend has this inbox from before a migration first writes to it until the whole copy is verified. */
export const MIGRATION_MARK: Subscription = { topic: "__iii__/migration", subscription: "unfinished" };

/** A queue adapter itself, or a state adapter's outbox. */
export function queueOf(adapter: StateAdapter | QueueAdapter): QueueAdapter | undefined {
  return "enqueue" in adapter ? adapter : adapter.transactional?.outbox;
}

export async function isHalfMigrated(adapter: StateAdapter | QueueAdapter): Promise<boolean> {
  const queue = queueOf(adapter);
  return queue?.transfer !== undefined && (await queue.inspect?.stats(MIGRATION_MARK)) !== undefined;
}

/** Destroys the adapter if it throws. */
export async function refuseHalfMigrated(adapter: StateAdapter | QueueAdapter): Promise<void> {
  try {
    if (!(await isHalfMigrated(adapter))) return;
    throw new EngineError(
      "MIGRATION_UNFINISHED",
      `A migration to ${adapter.guarantees?.location ?? "this backend"} has not finished, so its data is incomplete. Run the same iii migrate again, or go back to the config that you are migrating from.`,
    );
  } catch (error) {
    await adapter.destroy();
    throw error;
  }
}
