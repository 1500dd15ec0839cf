import { existsSync, realpathSync } from "node:fs";
import type * as Maintenance from "@iii-ts/adapter-file/maintenance";
import { type AdapterSelection, adapterSelection, silentLogger } from "@iii-ts/core";
import { type Backend, isConfigError, isJsonObject, messageOf, type PlannedBackend } from "@iii-ts/core/worker";
import { translateAdapter } from "../compat/adapter-names.ts";
import { loadConfig } from "../config/load.ts";
import { Failure } from "../failure.ts";
import { locateBesideCli, locateInProject, notInstalled } from "../packages/import-package.ts";
import { rememberOwner } from "./owner.ts";

/** A backend of a config, for a command that works on it while no engine does. */
export interface Site extends PlannedBackend {
  /** Set where the data is in a file, which may not exist yet. */
  file: string | undefined;
  isWrapped: boolean;
}

const MAINTENANCE = "@iii-ts/adapter-file/maintenance";

/** The file adapter is an optional dependency, so it is found as an engine would find it. */
export async function loadFileTools(baseDir: string = process.cwd()): Promise<typeof Maintenance> {
  const url = locateInProject(MAINTENANCE, baseDir) ?? locateBesideCli(MAINTENANCE);
  if (!url) throw new Failure(notInstalled(MAINTENANCE, baseDir));
  return import(url);
}

function innermost(selection: AdapterSelection): AdapterSelection {
  const inner = isJsonObject(selection.config) && adapterSelection.safeParse(selection.config.inner_adapter).data;
  return inner ? innermost(translateAdapter(inner, new Set())) : selection;
}

/** Reads a config, and opens nothing. */
export async function sitesOf(config: string | undefined): Promise<Site[]> {
  const loaded = await loadConfig({ config }, { cwd: process.cwd(), env: process.env, log: silentLogger });
  const { baseDir } = loaded;
  const sites: Site[] = [];
  for (const planned of await loaded.plan()) {
    const store = innermost(planned.selection);
    const { file_path: folder } = Object(store.config) as { file_path?: string };
    const file =
      store.name === "file" ? (await loadFileTools(baseDir)).pathOf(planned.kind, baseDir, folder) : undefined;
    const isWrapped = store !== planned.selection;
    sites.push({ ...planned, file: file && existsSync(file) ? realpathSync(file) : file, isWrapped });
  }
  return sites;
}

/** Opening a missing file would make an empty one, and a wrong path would then pass for an empty engine. */
export function requireFiles(sites: readonly Site[]): void {
  const missing = sites.find(({ file }) => file !== undefined && !existsSync(file));
  if (!missing) return;
  throw new Failure(`There is no ${missing.file}, so no engine has run with this config. Check its path.`, "notFound");
}

/** The backends that a command has open. */
export class OpenSites {
  readonly #backends = new Set<Backend>();

  async open(site: Site): Promise<Backend> {
    const { file = "" } = site;
    const handOver = file && !existsSync(file) ? rememberOwner(file) : undefined;
    const backend = await site.open().catch((error) => {
      throw isConfigError(error) ? new Failure(error.problem, "refused") : new Failure(messageOf(error), "notReady");
    });
    this.#backends.add(backend);
    handOver?.(file);
    return backend;
  }

  async close(backend: Backend): Promise<void> {
    this.#backends.delete(backend);
    await backend.adapter.destroy();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#backends].map((backend) => this.close(backend)));
  }
}
