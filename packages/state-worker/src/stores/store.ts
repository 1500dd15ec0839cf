import type { FullQueueAdapter, JsonText, Key, NewJob, Subscription, UpdateResult } from "@iii-ts/core";
import type { Write } from "@iii-ts/core/worker";
import type { Applied } from "@iii-ts/store";
import type { Origin } from "../pipeline/submission.ts";
import type { Rule } from "../rules/rule.ts";
import type { Rules } from "../rules/rules.ts";

/** What the worker needs of any state adapter. Calls on one key apply in the order made, awaited or not. */
export interface Store {
  /** Holds the trigger events. */
  readonly outbox: FullQueueAdapter;
  readonly rules: Rules;
  get(key: Key, origin: Origin): Promise<JsonText | undefined>;
  write(write: Write, origin: Origin): Promise<Applied<UpdateResult>>;
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
  scopes(): Promise<string[]>;
  /** Every write that is applied after this resolves follows the rule. */
  announce(rule: Rule): Promise<void>;
  /** Removes the inbox's rule, or else stores `retired` in place of its rule. Does nothing while the inbox is collecting. */
  retract(inbox: Subscription, retired?: Rule): Promise<void>;
  ruleOf(inbox: Subscription): Promise<Rule | undefined>;
  /** A trail is a small record about jobs in the outbox, and survives whatever they survive. */
  getTrail(key: Key): Promise<JsonText | undefined>;
  /** Without `text`, deletes the trail. `job` joins the outbox in the same step. */
  putTrail(key: Key, text: JsonText | undefined, lifetimeMs: number, job?: NewJob): Promise<void>;
  /** Finishes what is pending. Leaves the adapter open. */
  close(): Promise<void>;
}
