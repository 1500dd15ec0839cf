import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { AdapterKind } from "@iii-ts/core";
import { isConfigError, type ShardPlace } from "@iii-ts/core/adapter";
import { freshStartMarkOf } from "./companions.ts";
import { damaged, refusal, unusable } from "./refusals.ts";

const DEFAULT_FOLDER = "data";
const III_DEFAULT_FOLDER = "kv_store_data.db";

export interface Location {
  kind: AdapterKind;
  baseDir: string;
  /** The `file_path` setting. */
  filePath: string | undefined;
  shard?: ShardPlace;
  /** Whether iii's data is about to be copied into it. */
  isImporting: boolean;
}

export function folderOf(baseDir: string, filePath: string | undefined): string {
  return resolve(baseDir, filePath?.replace(/^~(?=$|[\\/])/, () => homedir()) ?? DEFAULT_FOLDER);
}

/** Where the adapter keeps its data, whether or not that file exists. A first shard has an unsharded store's name. */
export function pathOf(kind: AdapterKind, baseDir: string, filePath: string | undefined, shard?: ShardPlace): string {
  return join(folderOf(baseDir, filePath), `${kind}${shard?.index ? `-${shard.index + 1}` : ""}.sqlite`);
}

/** SQLite would take an empty file for a new database, and delete its log. */
export function hasContent(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).size > 0;
}

/** Exists while a restore is replacing the file and its companions. */
export function restoreMarkOf(path: string): string {
  return `${path}.restoring`;
}

export function refuseHalfRestored(path: string): void {
  if (!fs.existsSync(restoreMarkOf(path))) return;
  throw refusal(`A restore of ${path} has not finished, so the files may not match. Run iii restore again.`);
}

/**
 * Gives the path of a writable database file, made from `emptyImage` if there is none.
 * It never opens an existing one: closing it again would drop this process's lock on it.
 */
export function ensureFile(
  { kind, baseDir, filePath, shard, isImporting }: Location,
  emptyImage: () => Buffer,
): string {
  const path = pathOf(kind, baseDir, filePath, shard);
  const folder = dirname(path);
  try {
    if (statOf(folder)?.isDirectory() === false) {
      throw refusal(`${folder} is a file. Set file_path to a folder, in which the engine keeps ${kind}.sqlite.`);
    }
    refuseHalfRestored(path);
    if (!statOf(path)) {
      if (statOf(`${path}-wal`)) throw damaged(path, "it is missing, and its -wal file is not");
      const others = filePath === undefined ? [join(baseDir, III_DEFAULT_FOLDER), ...pathsIn(folder)] : [];
      if (!isImporting) refuseIiiData([folder, ...others]);
      makeFolder(folder);
      createWhole(path, emptyImage());
    }
    if (!hasContent(path)) throw damaged(path, "it is empty");
    // SQLite would open a file that it cannot write as read-only.
    for (const target of [folder, path]) fs.accessSync(target, fs.constants.R_OK | fs.constants.W_OK);
    fs.rmSync(freshStartMarkOf(path), { force: true });
    syncFolder(folder);
    return path;
  } catch (error) {
    throw isConfigError(error) ? error : unusable(folder, error);
  }
}

function statOf(path: string): fs.Stats | undefined {
  return fs.statSync(path, { throwIfNoEntry: false });
}

/** Nothing for what is not a readable folder, such as a volume's `lost+found`. */
function pathsIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function refuseIiiData(folders: readonly string[]): void {
  const found = folders.flatMap(pathsIn).find((path) => path.endsWith(".bin"));
  if (found === undefined) return;
  throw refusal(
    `${dirname(found)} holds data of the original iii (${found}). To start empty, move the .bin files away. To copy the data in, stop iii and run: iii import`,
  );
}

/** A new folder survives power loss only once the folder above it is synced. */
export function makeFolder(folder: string): void {
  if (statOf(folder)) return;
  makeFolder(dirname(folder));
  fs.mkdirSync(folder, { recursive: true });
  syncFolder(dirname(folder));
}

export function syncFolder(folder: string): void {
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The file appears complete or not at all. Unlike a rename, a link cannot replace what another engine just made. */
function createWhole(path: string, content: Buffer): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, content, { flush: true, mode: 0o600 });
    fs.linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
