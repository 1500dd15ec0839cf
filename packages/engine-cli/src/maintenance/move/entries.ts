import { existsSync } from "node:fs";
import { type Home, homeOf } from "@iii-ts/maintenance";
import { stateHomes } from "@iii-ts/state-worker";
import { type OpenSites, requireFiles, type Site } from "../deployment.ts";
import { isInUse, refusal, type Store, storeOf } from "../migrate/stores.ts";

/** The entries of both workers, as an engine with their config would see them. */
export async function homesByWorker(entries: readonly Home[]): Promise<Home[][]> {
  const ofKind = (kind: string): Home[] => entries.filter(({ backend }) => backend.kind === kind);
  return [(await stateHomes(ofKind("state"))).homes, ofKind("queue")];
}

/** Opens a config's backends, each once, and refuses those that are in use. */
export async function openEntries(
  opened: OpenSites,
  sites: readonly Site[],
): Promise<{ workers: Home[][]; storeAt(home: Home): Store }> {
  if (sites.every(({ file }) => file !== undefined && !existsSync(file))) requireFiles(sites);
  const stores: Store[] = [];
  const entries: Home[] = [];
  for (const site of sites) {
    const entry = homeOf(site, await opened.open(site));
    const twin = entries.find(({ storeId }) => storeId === entry.storeId);
    if (twin) await opened.close(entry.backend);
    else stores.push(storeOf(entry.backend, site));
    entries.push({ ...entry, backend: (twin ?? entry).backend });
  }
  for (const store of stores) if (await isInUse(store)) throw refusal(`${store.label} is in use. Stop its engines.`);
  return {
    workers: await homesByWorker(entries),
    storeAt: (home) => stores.find(({ backend }) => backend === home.backend) as Store,
  };
}
