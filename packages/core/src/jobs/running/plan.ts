import type { Engine } from "../../engine/engine.ts";
import type { Peer } from "../../engine/peer.ts";
import type { Inbox } from "../../queue/adapter.ts";
import type { QueueBackend } from "../backend.ts";
import type { JobPolicy } from "../policy.ts";

/** Where the jobs of a subscription go. */
export interface JobTarget {
  functionId: string;
  conditionId?: string;
  /** The trigger's own. */
  metadata?: unknown;
  /** Names the one worker that may run the function, in place of any replica. */
  onlyOn?(): Peer | undefined;
}

/** Without a target, each job names its own function. */
export interface RunPlan {
  policy: JobPolicy;
  target?: JobTarget;
}

export interface RunSite {
  engine: Engine;
  backend: QueueBackend;
  inbox: Inbox;
}
