import { existsSync } from "node:fs";
import type { OpenEntry } from "@iii-ts/maintenance";
import {
  byWorker,
  isInUse,
  type OpenBackends,
  type PlannedEntry,
  refusal,
  requireFiles,
  UNDECLARED,
} from "../deployment.ts";

/** Opens a config's backends, each once, and refuses those that are in use. Gives the entries of each worker. */
export async function openEntries(opened: OpenBackends, config: readonly PlannedEntry[]): Promise<OpenEntry[][]> {
  if (config.every(({ file }) => file !== undefined && !existsSync(file))) requireFiles(config);
  const entries: OpenEntry[] = [];
  for (const planned of config.filter(({ terms }) => terms !== UNDECLARED)) {
    const entry = await opened.open(planned);
    const twin = entries.find(({ storeId }) => storeId === entry.storeId);
    if (twin) await opened.close(entry.backend);
    entries.push({ ...(twin ?? entry), owns: entry.owns, allowsOtherData: entry.allowsOtherData });
  }
  for (const entry of entries) if (await isInUse(entry)) throw refusal(`${entry.label} is in use. Stop its engines.`);
  return byWorker(entries);
}
