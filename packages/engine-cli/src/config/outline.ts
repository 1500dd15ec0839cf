import { ConfigError, duration, settings, z } from "@iii-ts/core";
import { type ConfigPath, parseConfig } from "@iii-ts/core/worker";

export interface ListedWorker {
  /** Where the file has the entry. */
  path: ConfigPath;
  nameKey: "name" | "class";
  name: string;
  config: unknown;
}

/** The top level of a config. Each worker checks its own `config`. */
export interface Outline {
  /** `undefined` when the file has no list, which is not the same as an empty one. */
  workers: ListedWorker[] | undefined;
  imports: string[];
  port: unknown;
  shutdownTimeoutMs: number;
  obsoleteKeys: string[];
}

const DEFAULT_SHUTDOWN_TIMEOUT_MS = 8000;
const LONGEST_SHUTDOWN_TIMEOUT_MS = 86_400_000;

const workerName = z.string({ error: "Expected the name of a worker, such as iii-state." }).optional();
const workerList = z
  .array(settings({ name: workerName, class: workerName, config: z.unknown().optional() }), {
    error: 'Expected a list, with entries such as "- name: iii-state".',
  })
  .optional();
const importError = "Expected a list of packages and files, such as [my-package, ./adapter.js].";

export const topLevel = settings({
  workers: workerList.describe("The workers to run. The listener runs even when it is not listed."),
  modules: workerList.describe("iii's older name for workers."),
  imports: z
    .array(z.string({ error: importError }).min(1, { error: importError }), { error: importError })
    .default([])
    .describe("Packages and files that register your own adapters and workers."),
  shutdown_timeout_ms: duration(0, LONGEST_SHUTDOWN_TIMEOUT_MS)
    .default(DEFAULT_SHUTDOWN_TIMEOUT_MS)
    .describe("How long running handlers get to finish at shutdown."),
  port: z.unknown().optional().describe("iii's older place for the listener's port."),
  registration_namespace_grace_ms: z.unknown().optional().describe("Only iii needs this. It is skipped."),
});

function listed(key: string, entries: z.output<typeof workerList> = []): ListedWorker[] {
  return entries.map((entry, index) => {
    const path = [key, index];
    const name = entry.name ?? entry.class;
    if (name === undefined) throw new ConfigError(path, 'The entry needs a "name", such as iii-state.');
    if (entry.name !== undefined && entry.class !== undefined) {
      throw new ConfigError([...path, "class"], 'An entry has a "name" or a "class", not both.');
    }
    return { path, nameKey: entry.name === undefined ? "class" : "name", name, config: entry.config };
  });
}

export function readOutline(value: unknown): Outline {
  const top = parseConfig(topLevel, value);
  return {
    workers: (top.workers ?? top.modules) && [...listed("workers", top.workers), ...listed("modules", top.modules)],
    imports: top.imports,
    port: top.port,
    shutdownTimeoutMs: top.shutdown_timeout_ms,
    obsoleteKeys: top.registration_namespace_grace_ms === undefined ? [] : ["registration_namespace_grace_ms"],
  };
}
