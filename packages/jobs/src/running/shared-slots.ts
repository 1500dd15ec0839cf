import { inboxKey } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { sharedService } from "@iii-ts/core/worker";
import pLimit, { type LimitFunction } from "p-limit";
import type { RunPlan, RunSite } from "./plan.ts";

const limitsOf = sharedService("shared slots", () => new Map<string, { limit: LimitFunction; users: number }>());

/**
 * Makes a call in one of its inbox's slots. Only an inbox that is in several shards needs this: it has a consumer in
 * each, and any one of those may ask for all of `concurrency`. A call that `isRunning` takes a slot, and never waits.
 */
export function inSharedSlot<T>(
  { engine, inbox }: RunSite,
  { policy, target }: RunPlan,
  call: () => Promise<T>,
  isRunning: boolean,
): Promise<T> {
  if (!target?.spansShards) return call();
  const [limits, key] = [limitsOf(engine), inboxKey(inbox)];
  const slots = limits.get(key) ?? { limit: pLimit(policy.concurrency), users: 0 };
  limits.set(key, slots);
  slots.limit.concurrency = policy.concurrency;
  slots.users++;
  const running = isRunning ? call() : undefined;
  const limited = slots.limit(() => running ?? call()).finally(() => --slots.users === 0 && limits.delete(key));
  limited.catch(ignore);
  return running ?? limited;
}
