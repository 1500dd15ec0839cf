import type { Engine, Inbox, Job, Subscription } from "@iii-ts/core";
import { type Peer, peerElsewhere, type QueueBackend } from "@iii-ts/core/worker";
import type { JobPolicy } from "../policy.ts";

/** Where the jobs of a subscription go. */
export interface JobTarget {
  functionId: string;
  conditionId?: string;
  /** The trigger's own. */
  metadata?: unknown;
  /** Names the one worker that may run the function, in place of any replica. */
  onlyOn?(): Peer | undefined;
  /** Whether its inbox is in each of several shards, whose deliveries then share `concurrency`. */
  spansShards?: boolean;
  /** Whether the worker times the work by itself. It cannot once it is stuck, and its jobs then count as interrupted. */
  isTimedByWorker?: boolean;
}

/** What a choice may do with the job in hand. Each of these throws once the job has to be handed back. */
export interface JobInHand {
  job: Job;
  /** Runs the plan's condition, if it has one. A failure is a failed attempt, under that plan's policy. */
  passes(plan: RunPlan): Promise<boolean>;
  waitFor(event: Promise<void>): Promise<void>;
}

/** Picks, for each job, one of the triggers that share an inbox. */
export interface Choice {
  targets: readonly JobTarget[];
  /** The plan of a trigger that is held here, by the name of its subscription. */
  planOf(trigger: string): RunPlan | undefined;
  /** Whether the job can run under the inbox's own plan, with nothing to ask or to wait for. */
  isObvious(job: Job): boolean;
  /** Gives a plan whose condition the job has passed, or nothing if this inbox is done with the job. */
  make(inHand: JobInHand): Promise<RunPlan | undefined>;
}

/** Without a target, each job names its own function. */
export interface RunPlan {
  policy: JobPolicy;
  target?: JobTarget;
  choice?: Choice;
  /** Names its trigger, among those that share an inbox. */
  sharing?: { trigger: Subscription };
}

/** Whether the engine has workers for a target's function and its condition. `ready` and `isReady` ask for more. */
export function canReach(
  engine: Engine,
  { functionId, conditionId, onlyOn }: JobTarget,
  ready: ReadonlySet<string> = engine.functions.available,
  isReady?: (peer: Peer) => boolean,
): boolean {
  if (conditionId && !ready.has(conditionId) && !peerElsewhere(engine, conditionId)) return false;
  const peer = onlyOn?.();
  return peer ? engine.functions.canRun(functionId, peer) && (isReady?.(peer) ?? true) : ready.has(functionId);
}

export interface RunSite {
  engine: Engine;
  backend: QueueBackend;
  inbox: Inbox;
}
