import { existsSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Maintenance from "@iii-ts/adapter-file/maintenance";
import { type AdapterSelection, adapterSelection, silentLogger } from "@iii-ts/core";
import { type Backend, isConfigError, type PlannedBackend } from "@iii-ts/core/worker";
import { type EntryTerms, type OpenEntry, openEntry, termsOf, withKeeper } from "@iii-ts/maintenance";
import { isJsonObject, messageOf } from "@iii-ts/protocol";
import { translateAdapter } from "../compat/adapter-names.ts";
import { type LoadedConfig, loadConfig } from "../config/load.ts";
import { Failure } from "../failure.ts";
import { importTools } from "../packages/import-package.ts";
import { rememberOwner } from "./owner.ts";

/** A backend of a config, for a command that works on it while no engine does. */
export interface PlannedEntry extends PlannedBackend {
  /** Set where the data is in a file, which may not exist yet. */
  file: string | undefined;
  isWrapped: boolean;
  terms: EntryTerms;
}

/** For the backend of a worker that says nothing about its data, which can therefore only be backed up. */
export const UNDECLARED: EntryTerms = {
  layout: { placeOfInbox: () => "any" },
  owns: () => false,
  allowsOtherData: true,
};

/** How long a backend gets to notice that a connection has closed. */
const CLOSE_NOTICE_MS = 2000;

export function loadFileTools(baseDir: string = process.cwd()): Promise<typeof Maintenance> {
  return importTools("@iii-ts/adapter-file/maintenance", baseDir);
}

function innermost(selection: AdapterSelection): AdapterSelection {
  const inner = isJsonObject(selection.config) && adapterSelection.safeParse(selection.config.inner_adapter).data;
  return inner ? innermost(translateAdapter(inner, new Set())) : selection;
}

export function loadQuietly(config: string | undefined): Promise<LoadedConfig> {
  return loadConfig({ config }, { cwd: process.cwd(), env: process.env, log: silentLogger });
}

/** Reads a config, and opens nothing. */
export async function plannedEntriesOf(
  config: string | undefined,
  filledBy?: PlannedBackend["filledBy"],
): Promise<PlannedEntry[]> {
  return plannedEntriesIn(await loadQuietly(config), filledBy);
}

export async function plannedEntriesIn(
  loaded: LoadedConfig,
  filledBy: PlannedBackend["filledBy"],
): Promise<PlannedEntry[]> {
  const { baseDir } = loaded;
  const engine = await loaded.plan();
  const entries: PlannedEntry[] = [];
  for (const planned of engine.plannedBackends) {
    planned.filledBy = filledBy;
    const store = innermost(planned.selection);
    const { file_path: folder } = Object(store.config) as { file_path?: string };
    const file =
      store.name === "file"
        ? (await loadFileTools(baseDir)).pathOf(planned.kind, baseDir, folder, planned.shard)
        : undefined;
    const isWrapped = store !== planned.selection;
    const terms = termsOf(engine, planned) ?? UNDECLARED;
    entries.push({ ...planned, terms, file: file && existsSync(file) ? realpathSync(file) : file, isWrapped });
  }
  return entries;
}

/** Opening a missing file would make an empty one, and a wrong path would then pass for an empty engine. */
export function requireFiles(entries: readonly PlannedEntry[]): void {
  const missing = entries.find(({ file }) => file !== undefined && !existsSync(file));
  if (!missing) return;
  throw new Failure(`There is no ${missing.file}, so no engine has run with this config. Check its path.`, "notFound");
}

export function refusal(problem: string): Failure {
  return new Failure(`${problem} Nothing was copied.`, "refused");
}

export async function isInUse({ transfer }: OpenEntry): Promise<boolean> {
  const deadline = performance.now() + CLOSE_NOTICE_MS;
  while (await transfer?.isOpenElsewhere()) {
    if (performance.now() > deadline) return true;
    await sleep(100);
  }
  return false;
}

/** The entries of each worker, as an engine with their config would see them. */
export function byWorker(entries: readonly OpenEntry[]): Promise<OpenEntry[][]> {
  return Promise.all(
    ["state", "queue"].map((kind) => withKeeper(entries.filter(({ backend }) => backend.kind === kind))),
  );
}

/** The backends that a command has open. */
export class OpenBackends {
  readonly #backends = new Set<Backend>();

  async open(planned: PlannedEntry): Promise<OpenEntry> {
    const { file = "" } = planned;
    const handOver = file && !existsSync(file) ? rememberOwner(file) : undefined;
    const backend = await planned.open().catch((error) => {
      throw isConfigError(error) ? new Failure(error.problem, "refused") : new Failure(messageOf(error), "notReady");
    });
    this.#backends.add(backend);
    handOver?.(file);
    const entry = openEntry(planned, planned.terms, backend);
    // A wrapper may change jobs on their way, which a transfer would bypass.
    return planned.isWrapped ? { ...entry, transfer: undefined } : entry;
  }

  /** Opens a config's backends, each once, and refuses those that are in use. Gives the entries of each worker. */
  async openAll(config: readonly PlannedEntry[]): Promise<OpenEntry[][]> {
    if (config.every(({ file, filledBy }) => !filledBy && file !== undefined && !existsSync(file)))
      requireFiles(config);
    const entries: OpenEntry[] = [];
    for (const planned of config.filter(({ terms }) => terms !== UNDECLARED)) {
      const entry = await this.open(planned);
      const twin = entries.find(({ storeId }) => storeId === entry.storeId);
      if (twin) await this.close(entry.backend);
      entries.push({ ...(twin ?? entry), owns: entry.owns, part: entry.part, allowsOtherData: entry.allowsOtherData });
    }
    for (const entry of entries) if (await isInUse(entry)) throw refusal(`${entry.label} is in use. Stop its engines.`);
    return byWorker(entries);
  }

  async close(backend: Backend): Promise<void> {
    this.#backends.delete(backend);
    await backend.adapter.destroy();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#backends].map((backend) => this.close(backend)));
  }
}
