import { dirname, resolve } from "node:path";
import { type Engine, EngineBuilder, type Logger, type Tracer } from "@iii-ts/core";
import { type ConfigPath, isConfigError } from "@iii-ts/core/worker";
import { translateAdapter } from "../compat/adapter-names.ts";
import type { Origin, WorkerEntry } from "../entry/worker-entry.ts";
import type { Environment } from "../environment.ts";
import { Failure } from "../failure.ts";
import { type Place, placesOf } from "../iii-data/places.ts";
import { refuseUnimported } from "../iii-data/start-check.ts";
import { loadAdapter } from "../packages/adapters.ts";
import { ConfigDocument } from "./document.ts";
import { loadEntries } from "./entries.ts";
import { type ConfigChoice, findConfigFile, readConfigText } from "./find.ts";
import { readOutline } from "./outline.ts";

/** An `EngineBuilder` filled from a config. Its errors name the file, the line and the key. */
export interface LoadedConfig {
  baseDir: string;
  shutdownTimeoutMs: number;
  /** Where the original iii keeps its data under this config. */
  iiiPlaces: Place[];
  /** Opens no backend and no port. */
  check(): Promise<void>;
  plan(): Promise<Engine>;
  build(): Promise<Engine>;
}

/** A builder's paths are `workers`, the index of the entry, `config`, and then a path in its settings. */
function originInEntries(entries: readonly WorkerEntry[], [, index, , ...path]: ConfigPath): Origin {
  return entries[Number(index)]?.originOf(path) ?? [];
}

async function locatingErrors<T>(
  document: ConfigDocument | undefined,
  originOf: (path: ConfigPath) => Origin,
  work: () => T | Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!isConfigError(error)) throw error;
    const origin = originOf(error.path);
    if (typeof origin === "string") throw new Failure(`${origin}: ${error.problem}`);
    throw document && origin.length > 0 ? document.failure(origin, error.problem) : new Failure(error.problem);
  }
}

export interface ConfigContext {
  cwd: string;
  env: Environment;
  log: Logger;
  tracer?: Tracer;
}

/** Empty where there is no config file. */
export interface ConfigSource {
  file?: string;
  document?: ConfigDocument;
}

export async function readSource(file: string, { cwd, env }: ConfigContext): Promise<Required<ConfigSource>> {
  return { file, document: new ConfigDocument(file, await readConfigText(file, cwd), env) };
}

export async function loadConfig(choice: ConfigChoice, context: ConfigContext): Promise<LoadedConfig> {
  const file = findConfigFile(choice, context.cwd, context.log);
  const source: ConfigSource = file === undefined ? {} : await readSource(file, context);
  const [fault] = source.document?.faults ?? [];
  if (fault) throw fault;
  return loadSource(source, context);
}

export async function loadSource(
  { file, document }: ConfigSource,
  { cwd, env, log, tracer }: ConfigContext,
): Promise<LoadedConfig> {
  const baseDir = file === undefined ? cwd : dirname(resolve(cwd, file));
  const inFile = <T>(work: () => T | Promise<T>): Promise<T> => locatingErrors(document, (path) => path, work);

  const outline = await inFile(() => readOutline(document?.value));
  if (file && !outline.workers) log.info({ file }, "The config lists no workers, so the default ones run");
  const unneeded = new Set(outline.obsoleteKeys);
  const entries = await inFile(() => loadEntries(outline, { baseDir, env, log, unneeded }));

  const { shutdownTimeoutMs } = outline;
  const builder = new EngineBuilder({
    log,
    tracer,
    baseDir,
    shutdownTimeoutMs,
    resolveAdapter: (kind, selection) => loadAdapter(kind, translateAdapter(selection, unneeded), baseDir),
  });
  for (const { definition, config } of entries) builder.addWorker(definition.name, config);

  const iiiPlaces = placesOf(outline.workers);
  async function start(): Promise<Engine> {
    const engine = await builder.plan();
    // As the last worker to start, it finds every backend open and nothing served yet.
    const worker = { start: () => refuseUnimported(engine, iiiPlaces) };
    engine.lifecycle.workers.push({ name: "iii-engine-functions", worker });
    await engine.lifecycle.start();
    return engine;
  }

  async function assemble<T>(work: () => Promise<T>): Promise<T> {
    const result = await locatingErrors(document, (path) => originInEntries(entries, path), work);
    if (unneeded.size > 0) log.info({ skipped: [...unneeded] }, "Skipped parts of the config that only iii needs");
    return result;
  }
  return {
    baseDir,
    shutdownTimeoutMs,
    iiiPlaces,
    plan: () => assemble(() => builder.plan()),
    check: () => assemble(() => builder.check()),
    build: () => assemble(start),
  };
}
