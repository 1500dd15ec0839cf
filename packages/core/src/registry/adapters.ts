import type { z } from "zod";
import type { Engine } from "../engine/engine.ts";
import type { QueueAdapter, QueueFeature } from "../queue/adapter.ts";
import type { QueueTransport } from "../queue/transport/transport.ts";
import type { StateAdapter } from "../state/adapter.ts";
import { type Named, Registry } from "./registry.ts";

export interface Adapters {
  state: StateAdapter;
  queue: QueueAdapter;
}

export type AdapterKind = keyof Adapters;

export type Lack = "transactional" | QueueFeature;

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
  /** Resolves once the backend is usable, and otherwise rejects after a bounded wait. */
  create(engine: Engine, config: Config): Creatable[Kind] | Promise<Creatable[Kind]>;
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
