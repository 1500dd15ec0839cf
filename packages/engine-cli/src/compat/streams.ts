import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type AdapterSelection, adapterSelection, ConfigError, type JsonObject, settings, z } from "@iii-ts/core";
import { parseConfig, underPath } from "@iii-ts/core/worker";
import { DEFAULT_PORT, isJsonObject } from "@iii-ts/protocol";
import { HIDDEN_SCOPE_PREFIX, STREAM_SCOPES } from "@iii-ts/store";
import { WorkerEntry } from "../entry/worker-entry.ts";
import { loadWorker } from "../packages/workers.ts";
import { currentAdapterName, translateAdapter } from "./adapter-names.ts";

// In iii, streams and pub/sub each have an adapter. Here they use a state entry's, so one is added where none fits.

interface Site {
  entries: WorkerEntry[];
  baseDir: string;
  unneeded: Set<string>;
}

const CARRIERS_OF_MESSAGES = ["redis", "postgres"];

const bridgeKeys = settings({ bridge_url: z.unknown().optional(), token: z.unknown().optional() });

/** Removes the entry's `adapter`, and gives it. */
async function takeAdapter(entry: WorkerEntry): Promise<AdapterSelection | undefined> {
  const given = entry.settings.adapter ?? undefined;
  delete entry.settings.adapter;
  if (given === undefined) return undefined;
  const selection = await underPath(entry.pathInFile(["adapter"]), () => parseConfig(adapterSelection, given));
  return { ...selection, name: currentAdapterName(selection.name) };
}

/** In one spelling, so that two can be compared. A faulty one is left for its own entry to report. */
function storeOf(adapter: unknown, { baseDir, unneeded }: Site): AdapterSelection | undefined {
  try {
    const { name, config } = translateAdapter(parseConfig(adapterSelection, adapter ?? "file"), unneeded);
    const given = (config ?? {}) as JsonObject;
    return { name, config: name === "file" ? resolve(baseDir, String(given.file_path ?? "data")) : given };
  } catch {
    return undefined;
  }
}

function stateEntries({ entries }: Site): WorkerEntry[] {
  return entries.filter(({ role }) => role === "iii-state");
}

async function addStateEntry(user: WorkerEntry, config: JsonObject, site: Site): Promise<void> {
  const added = new WorkerEntry(await loadWorker("iii-state", site.baseDir), config);
  added.recordOrigin([], user.pathInFile(config.adapter ? ["adapter"] : []));
  site.entries.push(added);
}

/** Without an adapter, streams go wherever the state entries put them. */
async function placeStreams(stream: WorkerEntry, adapter: AdapterSelection | undefined, site: Site): Promise<void> {
  const states = stateEntries(site);
  const scopesOf = ({ settings: { scopes } }: WorkerEntry): unknown[] | undefined =>
    Array.isArray(scopes) ? scopes : undefined;
  const owner =
    states.find((state) => scopesOf(state)?.includes(STREAM_SCOPES)) ?? states.find((state) => !scopesOf(state));
  if (!adapter && owner && storeOf(owner.settings.adapter, site)?.name !== "bridge") return;
  const store = storeOf(adapter, site);
  const same = states.find((state) => store && isDeepStrictEqual(storeOf(state.settings.adapter, site), store));
  if (!same) return addStateEntry(stream, { adapter, scopes: [STREAM_SCOPES] }, site);
  if (same !== owner) same.settings.scopes = [...(scopesOf(same) ?? []), STREAM_SCOPES];
}

async function moveBridge(stream: WorkerEntry, { config }: AdapterSelection): Promise<void> {
  const path = stream.pathInFile(["adapter", "config"]);
  if (stream.settings.bridge_url) throw new ConfigError(path, "bridge_url sets the same thing. Keep one of the two.");
  const { bridge_url = `ws://localhost:${DEFAULT_PORT}`, token } = await underPath(path, () =>
    parseConfig(bridgeKeys, config),
  );
  Object.assign(stream.settings, { bridge_url, bridge_token: token });
  stream.recordOrigin(["bridge_url"], [...path, "bridge_url"]);
  stream.recordOrigin(["bridge_token"], [...path, "token"]);
}

async function settleStream(stream: WorkerEntry, site: Site): Promise<void> {
  const adapter = await takeAdapter(stream);
  if (isJsonObject(adapter?.config) && "channel_size" in adapter.config) {
    delete adapter.config.channel_size;
    site.unneeded.add("channel_size");
  }
  if (adapter?.name === "bridge") await moveBridge(stream, adapter);
  await placeStreams(stream, adapter?.name === "bridge" ? undefined : adapter, site);
  // The pages that may call the application's API are its front ends. A * there is too common to mean as much.
  const origins = Object(site.entries.find(({ role }) => role === "iii-http")?.settings.cors).allowed_origins;
  if (Array.isArray(origins)) stream.settings.allowed_origins ??= origins.filter((origin) => origin !== "*");
}

async function settlePubsub(pubsub: WorkerEntry, site: Site): Promise<void> {
  const adapter = await takeAdapter(pubsub);
  if (!adapter) return;
  if (adapter.name !== "local" && !CARRIERS_OF_MESSAGES.includes(adapter.name)) {
    throw new ConfigError(pubsub.pathInFile(["adapter"]), "Expected the adapter local, redis or postgres.");
  }
  const carries = ({ settings }: WorkerEntry): boolean =>
    CARRIERS_OF_MESSAGES.includes(storeOf(settings.adapter, site)?.name ?? "");
  if (adapter.name === "local" || stateEntries(site).some(carries)) site.unneeded.add("iii-pubsub's adapter");
  else await addStateEntry(pubsub, { adapter, scopes: [`${HIDDEN_SCOPE_PREFIX}pubsub`], allow_other_data: true }, site);
}

export async function settleStreamsAndPubsub(site: Site): Promise<void> {
  for (const entry of site.entries.filter(({ role }) => role === "iii-stream")) await settleStream(entry, site);
  for (const entry of site.entries.filter(({ role }) => role === "iii-pubsub")) await settlePubsub(entry, site);
}
