import { randomUUID } from "node:crypto";
import { type Engine, EngineError, type Trigger, z } from "@iii-ts/core";
import { optional } from "@iii-ts/core/worker";
import { DEFAULT_POLICY, parseDurableTrigger, subscriptionFor } from "@iii-ts/jobs";
import { WORKER_NAME } from "../config.ts";
import { EVENT_TYPES, TOPIC_PREFIX } from "../rules/rule.ts";
import { checkKey } from "../scopes.ts";
import type { ShardTable } from "../shards/shard-table.ts";

const stateTriggerKeys = z.object({
  scope: optional(z.string()),
  key: optional(z.string()),
  key_prefix: optional(z.string()),
  event_types: optional(z.array(z.enum(EVENT_TYPES)).min(1)),
  sync: optional(z.boolean()),
  delivery: optional(z.enum(["shared", "broadcast"])),
});

async function register(engine: Engine, shards: ShardTable, trigger: Trigger): Promise<void> {
  const { own, conditionId, policy } = parseDurableTrigger(engine, trigger, stateTriggerKeys, DEFAULT_POLICY);
  const { function_id: functionId, metadata } = trigger;
  const { scope, key } = own;
  const keyPrefix = own.key_prefix || undefined;
  if (key !== undefined && keyPrefix)
    throw new EngineError("deserialization_error", "Give key or key_prefix, not both.");
  checkKey(key ?? keyPrefix ?? "");
  const eventTypes = own.event_types && EVENT_TYPES.filter((type) => own.event_types?.includes(type));
  const isBroadcast = own.delivery === "broadcast";
  const identity = isBroadcast ? [randomUUID()] : [scope, key, keyPrefix, eventTypes, conditionId];
  const inbox = subscriptionFor(TOPIC_PREFIX + functionId, functionId, identity, isBroadcast);
  const onlyOn = isBroadcast && trigger.owner !== engine.local ? () => trigger.owner : undefined;
  const candidates = scope === undefined ? shards.all() : [shards.forScope(scope)];
  const firing = candidates.filter(({ config }) => config.triggers_enabled);
  if (firing.length === 0) {
    // A broadcast feeds a copy of the scope, which would go stale unnoticed.
    if (isBroadcast)
      throw new EngineError("UNSUPPORTED", "A broadcast needs triggers, and iii-state has triggers_enabled: false.");
    engine.log.warn({ function_id: functionId }, "A state trigger will not fire, because triggers_enabled is false");
  }
  const spansShards = scope === undefined && firing.some(({ isOneOfSeveral }) => isOneOfSeveral);
  if (spansShards && policy.type === "fifo") {
    throw new EngineError(
      "CROSS_SHARD",
      "A fifo trigger needs a scope, because changes in different shards have no order. Give it one, or remove fifo: the changes of each key stay in order without it.",
    );
  }
  await Promise.all(
    firing.map(({ config, store, bindings, triggers }) => {
      const isSync = own.sync ?? config.sync_triggers;
      const rule = {
        inbox,
        scope,
        key,
        keyPrefix,
        eventTypes,
        conditionId,
        isSync,
        isSerial: policy.type === "fifo",
        hasVersions: isBroadcast,
      };
      const target = { functionId, conditionId, metadata, onlyOn, spansShards };
      if (!isBroadcast) return triggers.hold(trigger, rule, { policy, target });
      return bindings.hold(trigger, { inbox, policy, target, announce: () => store.announce(rule) });
    }),
  );
}

export function registerStateTrigger(engine: Engine, shards: ShardTable): void {
  engine.registerTriggerType(
    {
      id: "state",
      description: "Runs a function for each change to state",
      register: (trigger) => register(engine, shards, trigger),
      unregister(trigger, end) {
        for (const { triggers } of shards.all()) triggers.release(trigger, end);
      },
    },
    WORKER_NAME,
  );
}
