import type { z } from "zod";
import type { AdapterKind } from "../adapters/kinds.ts";
import type { Engine } from "./engine.ts";
import { type Named, Registry } from "./registry.ts";
import type { Service } from "./services.ts";

/** A part of the engine. Each phase runs for all workers before the next begins. */
export interface Worker {
  /** Checks what depends on the other workers, which all exist by now. Like `create`, it opens nothing. */
  check?(): void;
  /** Opens backends and registers functions. */
  start?(): void | Promise<void>;
  /** Begins to take work, from sockets or from backlogs. */
  serve?(): void | Promise<void>;
  /** Takes no new work, and resolves once the work in hand is finished, or released because `deadline` resolved. */
  drain?(deadline: Promise<void>): void | Promise<void>;
  /** Follows the drain, with everything still open, for a last exchange with others. It gets 1 s. */
  finish?(): void | Promise<void>;
  /** Closes everything, in reverse order of the workers. Also runs after a start that failed or never came. */
  stop?(): void | Promise<void>;
}

export interface WorkerDefinition<Config = unknown> extends Named {
  /** For a worker that users may copy under another name: its own name, by which a copy is known for one. */
  originalName?: string;
  /** What its `adapter` setting selects, if it has one. */
  adapterKind?: AdapterKind;
  /** The services that other entries must provide. A config that lacks one is refused before anything is opened. */
  requires?: readonly Service[];
  /** Checks the entry's `config`, which is `{}` when absent or null. Without a schema, no settings are allowed. */
  schema?: z.ZodType<Config>;
  /** Checks what the schema cannot, and opens nothing, so that a config can be checked without side effects. */
  create(engine: Engine, config: Config): Worker | Promise<Worker>;
}

const registry = new Registry<WorkerDefinition>("worker");

/** A copy made as `{ ...original, name }` carries along the aliases and the package, which stay the original's. */
function withoutInherited(given: WorkerDefinition): WorkerDefinition {
  const { name, originalName = name } = given;
  const original = originalName === name ? undefined : registry.find(originalName);
  if (!original) return given;
  const aliases = given.aliases?.filter((alias) => !original.aliases?.includes(alias));
  return { ...given, aliases, package: given.package === original.package ? undefined : given.package };
}

/** Makes a worker selectable by `name` or `class` in every engine. A package calls this when it is imported. */
export function registerWorker<Config = Record<string, never>>(definition: WorkerDefinition<Config>): void {
  registry.add(withoutInherited(definition), registerWorker);
}

export function findWorker(name: string): WorkerDefinition | undefined {
  return registry.find(name);
}

export function registeredWorkers(): WorkerDefinition[] {
  return registry.all();
}
