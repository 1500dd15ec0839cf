import { optionsCheck, systemClock } from "@iii-ts/protocol";
import { ConfigError, underPath } from "../config/config-error.ts";
import { parseConfig, settings } from "../config/schema.ts";
import { registerDiscovery } from "../discovery/register.ts";
import { Engine, type EngineOptions } from "../engine/engine.ts";
import type { Service } from "../engine/services.ts";
import { findWorker, registeredWorkers, type WorkerDefinition } from "../engine/worker-registry.ts";
import { consoleLogger } from "../observe/logger.ts";

const checkOptions = optionsCheck<Partial<EngineOptions>>("EngineBuilder", {
  log: true,
  clock: true,
  baseDir: true,
  shutdownTimeoutMs: true,
  resolveAdapter: true,
  tracer: true,
});

/** Composes an engine from code. A `ConfigError`'s path starts with `workers` and the index of the `addWorker` call. */
export class EngineBuilder {
  readonly #options: EngineOptions;
  readonly #definitions = new Map<string, WorkerDefinition>();
  readonly #entries: { name: string; config: unknown }[] = [];

  constructor(options: Partial<EngineOptions> = {}) {
    checkOptions(options);
    this.#options = {
      log: options.log ?? consoleLogger,
      clock: options.clock ?? systemClock,
      baseDir: options.baseDir ?? process.cwd(),
      shutdownTimeoutMs: options.shutdownTimeoutMs ?? 8000,
      resolveAdapter: options.resolveAdapter,
      tracer: options.tracer,
    };
  }

  /** Makes a worker available to this builder alone, under its own name or under another. */
  registerWorker<Config>(definition: WorkerDefinition<Config>): this;
  registerWorker<Config>(name: string, definition: Omit<WorkerDefinition<Config>, "name">): this;
  registerWorker(first: string | WorkerDefinition, second?: Omit<WorkerDefinition, "name">): this {
    const definition =
      typeof first === "string" ? ({ ...second, name: first, aliases: [] } as WorkerDefinition) : first;
    for (const name of [definition.name, ...(definition.aliases ?? [])]) this.#definitions.set(name, definition);
    return this;
  }

  /** Runs a worker with the `config` that its entry in a config file would have. */
  addWorker(name: string, config?: unknown): this {
    this.#entries.push({ name, config });
    return this;
  }

  /** Finds every fault that `build` would find without opening a backend or a port. */
  async check(): Promise<void> {
    await this.#assemble();
  }

  /** As `check`, and gives the engine unstarted, for a tool that works on its backends while none runs. */
  plan(): Promise<Engine> {
    return this.#assemble();
  }

  /** Resolves with a running engine. */
  async build(): Promise<Engine> {
    const engine = await this.#assemble();
    await engine.lifecycle.start();
    return engine;
  }

  async #assemble(): Promise<Engine> {
    const engine = new Engine(this.#options);
    registerDiscovery(engine);
    const required: (readonly Service[])[] = [];
    for (const [index, { name, config }] of this.#entries.entries()) {
      const definition = this.#definitions.get(name) ?? findWorker(name);
      if (!definition) throw this.#unknownWorker(index, name);
      const worker = await underPath(["workers", index, "config"], () =>
        definition.create(engine, parseConfig(definition.schema ?? settings({}), config)),
      );
      engine.lifecycle.workers.push({ name: definition.name, worker });
      required.push(definition.requires ?? []);
    }
    for (const [index, services] of required.entries()) {
      await underPath(["workers", index, "name"], () => services.map((service) => engine.services.get(service)));
    }
    for (const [index, { worker }] of engine.lifecycle.workers.entries()) {
      await underPath(["workers", index, "config"], () => worker.check?.());
    }
    return engine;
  }

  #unknownWorker(index: number, name: string): ConfigError {
    const known = [...this.#definitions.keys(), ...registeredWorkers().map((worker) => worker.name)];
    return new ConfigError(
      ["workers", index, "name"],
      `No worker is registered as "${name}" (registered: ${known.join(", ") || "none"}). Import its package first.`,
    );
  }
}
