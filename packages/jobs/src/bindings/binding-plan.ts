import type { Job, NewJob, Subscription } from "@iii-ts/core";
import type { JobPolicy } from "../policy.ts";
import type { JobTarget } from "../running/plan.ts";

/** How one trigger holds one inbox. */
export interface BindingPlan {
  inbox: Subscription;
  policy: JobPolicy;
  target: JobTarget;
  /** Runs once the inbox is collecting, to have writers send to it. */
  announce?(): Promise<void>;
  /** Whether the inbox has to go on collecting for the function's other triggers when this one is unregistered. */
  isLeftToOthers?(): boolean;
  /** For a trigger whose inboxes may also serve other triggers of its function. */
  sharing?: Sharing;
}

/** A job of a shared inbox, on its way to one trigger. */
export interface Turn {
  job: Job;
  /** The trigger that gets it. */
  next: Subscription;
  /** Whether it is about to join that trigger's aside, in place of being run. */
  isSetAside: boolean;
  /** Whether no worker, on any engine, will soon take what is set aside for a trigger. */
  isAway(trigger: Subscription): Promise<boolean>;
  /** Waits a moment, or until `event`. Throws once the job has to be handed back. */
  pause(event?: Promise<void>): Promise<void>;
}

/** What a trigger's type knows about the triggers that share inboxes with it. A trigger is named by its own inbox. */
export interface Sharing {
  trigger: Subscription;
  /** Whether its filter takes the job. Its condition is asked later. */
  accepts(job: Job): boolean;
  /** The triggers that share `inbox`, on any engine or away, and whose filters take the job. */
  takersOf(job: Job, inbox: Subscription): Promise<Subscription[]>;
  /** Whether a job that must run before another may have been set aside. */
  mayHaveToWait(): boolean;
  /** Resolves once no job that must run before this one is set aside. */
  awaitTurn(turn: Turn, inbox: Subscription): Promise<void>;
  /** Stores `copy`, which is for the aside of the turn's trigger, so that `awaitTurn` finds it. */
  setAside(copy: NewJob, turn: Turn, inbox: Subscription): Promise<void>;
}

/** The same for the replicas of a trigger, and for all the inboxes that it holds. */
export function identityOf({ sharing, inbox }: BindingPlan): Subscription {
  return sharing?.trigger ?? inbox;
}
