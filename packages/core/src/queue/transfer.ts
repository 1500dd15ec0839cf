import type { InboxSwitches, MovedJob } from "@iii-ts/queue-rules";
import type { Inbox } from "./adapter.ts";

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
