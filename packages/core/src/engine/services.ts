import { notConfigured } from "@iii-ts/protocol";
import { ConfigError } from "../config/config-error.ts";

/** A typed name for something that one worker offers to others. Only the name counts, so copies of a package agree. */
export interface ServiceName<Value> {
  readonly name: string;
  /** Never set: it only carries the type. */
  readonly value?: Value;
}

/** A service that a worker can require. */
export interface Service<Value = unknown> extends ServiceName<Value> {
  /** The worker to add to a config that lacks it. */
  readonly providedBy: string;
}

/** What the workers of one engine offer each other. */
export class Services {
  readonly #byName = new Map<string, unknown>();

  /** For a worker's `create`. A service has one provider. */
  provide<Value>({ name }: ServiceName<Value>, value: NoInfer<Value>): void {
    if (this.#byName.has(name)) throw new ConfigError([], `Two entries provide the service "${name}". Remove one.`);
    this.#byName.set(name, value);
  }

  /** Entries come in any order, so the answer is final only once every `create` has run. */
  find<Value>({ name }: ServiceName<Value>): Value | undefined {
    return this.#byName.get(name) as Value | undefined;
  }

  /** As `find`, but throws a `ConfigError` that names the entry to add. */
  get<Value>(service: Service<Value>): Value {
    if (this.#byName.has(service.name)) return this.find(service) as Value;
    throw new ConfigError([], `The service "${service.name}" is needed. ${notConfigured(service.providedBy)}`);
  }
}
