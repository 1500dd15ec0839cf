import type { JsonObject, WorkerDefinition } from "@iii-ts/core";
import { type ConfigPath, registeredWorkers } from "@iii-ts/core/worker";
import { isJsonObject } from "@iii-ts/protocol";

/** Where the user wrote a setting: a path in the file, or the name of an environment variable. */
export type Origin = ConfigPath | string;

/** A copy that shares no block with another, as YAML anchors do. */
function unshared(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, unshared(child)]));
}

/** A worker to run. Its settings can be rewritten, and an error still points at what the user wrote. */
export class WorkerEntry {
  readonly definition: WorkerDefinition;
  readonly config: unknown;
  readonly #path: ConfigPath | undefined;
  readonly #origins: { path: ConfigPath; origin: Origin }[] = [];

  /** `path` is absent for a worker that the file does not list. */
  constructor(definition: WorkerDefinition, config: unknown, path?: ConfigPath) {
    this.definition = definition;
    this.config = unshared(config ?? {});
    this.#path = path;
  }

  /** The settings, to change in place. If they are not a block, the worker's schema will say so. */
  get settings(): JsonObject {
    return isJsonObject(this.config) ? this.config : {};
  }

  /**
   * The name of the worker whose part it plays. A user may register that worker's `schema` and `create` under another
   * name, and nothing else comes along, so the schema is what tells.
   */
  get role(): string {
    const { name, schema } = this.definition;
    return registeredWorkers().find((original) => schema && original.schema === schema)?.name ?? name;
  }

  /** The path in the file of `path` in the settings. */
  pathInFile(path: ConfigPath): ConfigPath {
    return this.#path ? [...this.#path, "config", ...path] : [];
  }

  recordOrigin(path: ConfigPath, origin: Origin): void {
    this.#origins.push({ path, origin });
  }

  originOf(path: ConfigPath): Origin {
    const moved = this.#origins.find((entry) => entry.path.every((step, index) => step === path[index]));
    return moved?.origin ?? this.pathInFile(path);
  }
}
