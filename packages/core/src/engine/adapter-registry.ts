import type { z } from "zod";
import type { AdapterKind, Lack, ShardPlace } from "../adapters/kinds.ts";
import type { QueueAdapter } from "../queue/adapter.ts";
import type { QueueTransport } from "../queue/transport/transport.ts";
import type { StateAdapter } from "../state/adapter.ts";
import type { Engine } from "./engine.ts";
import { type Named, Registry } from "./registry.ts";

/** What a factory may return. */
interface Creatable {
  state: StateAdapter;
  queue: QueueAdapter | QueueTransport;
}

export interface AdapterDefinition<Kind extends AdapterKind = AdapterKind, Config = unknown> extends Named {
  kind: Kind;
  /** Checks `adapter.config`, which is `{}` when absent or null. Without a schema, no settings are allowed. */
  schema?: z.ZodType<Config>;
  /** What the adapter goes without, so that a config which needs it is refused before anything is opened. */
  lacks?: readonly Lack[];
  /**
   * For a state adapter: `create` can open one shard of several, each with its own entries and outbox. It runs for each
   * in turn, with the same `config` object. The adapter stores the count, and checks it with `requireShardCount`.
   * A wrapper need only say so, because its inner adapter is opened as the same shard.
   */
  shardable?: boolean;
  /** Resolves once the backend is usable, or rejects after a bounded wait. It should need only an `AdapterHost`. */
  create(engine: Engine, config: Config, shard: ShardPlace): Creatable[Kind] | Promise<Creatable[Kind]>;
}

const registries: { [Kind in AdapterKind]: Registry<AdapterDefinition<Kind>> } = {
  state: new Registry("state adapter"),
  queue: new Registry("queue adapter"),
};

/** Makes an adapter selectable by `adapter.name`. A package calls this when it is imported. */
export function registerAdapter<Kind extends AdapterKind, Config = Record<string, never>>(
  definition: AdapterDefinition<Kind, Config>,
): void {
  registries[definition.kind].add(definition, registerAdapter);
}

export function findAdapter<Kind extends AdapterKind>(kind: Kind, name: string): AdapterDefinition<Kind> | undefined {
  return registries[kind].find(name);
}

export function registeredAdapters<Kind extends AdapterKind>(kind: Kind): AdapterDefinition<Kind>[] {
  return registries[kind].all();
}
