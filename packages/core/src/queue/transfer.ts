import { EngineError } from "@iii-ts/protocol";
import type { InboxSwitches, MovedJob } from "@iii-ts/queue-rules";
import type { StateAdapter } from "../state/adapter.ts";
import type { Inbox, QueueAdapter, Subscription } from "./adapter.ts";

export type { InboxSwitches, MovedJob };

/** Moves inboxes between backends that no engine is using. An adapter with this part also has `inspect`. */
export interface Transfer {
  /** The same for two adapters exactly when they reach the same data. */
  readonly storeId: string;
  /** Whether any other adapter has the data open. It may take a moment to notice that one has closed. */
  isOpenElsewhere(): Promise<boolean>;
  /** Creates the inbox if need be, sets its switches, and adds jobs that it does not hold, in the order of a dump. */
  load(inbox: Inbox, switches: InboxSwitches, jobs: readonly MovedJob[]): Promise<void>;
  /** For a backend with no `dump`: whether it has jobs that the counts of its inboxes leave out. */
  holdsUncounted?(): Promise<boolean>;
  /** Absent where reading a job would change it. Such a backend can only be a target. */
  readonly dump?: Dump;
}

/** Changes nothing, and does not sweep what has expired. */
export interface Dump {
  /** Of an inbox that exists. */
  switches(inbox: Inbox): Promise<InboxSwitches>;
  /** In pages of bounded size: dead jobs by time of death, pending ones in enqueue order, then done ones. */
  jobs(inbox: Inbox): AsyncIterable<MovedJob[]>;
}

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
