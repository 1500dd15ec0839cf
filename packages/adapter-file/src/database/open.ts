import { existsSync, statSync } from "node:fs";
import { type AdapterHost, type AdapterKind, ConfigError } from "@iii-ts/core";
import { isConfigError, type ShardPlace, UNSHARDED } from "@iii-ts/core/adapter";
import { codeOf, isEngineError, MIB } from "@iii-ts/core/protocol";
import Sqlite from "better-sqlite3";
import { COMPANIONS_SCHEMA, recordCompanions, refuseLostCompanion } from "./companions.ts";
import { Database, type Tuning } from "./database.ts";
import { LOG_BYTES } from "./disk-space.ts";
import { failedWith } from "./failures.ts";
import { ensureFile, hasContent, pathOf, refuseHalfRestored } from "./folder.ts";
import { isInUse, type Locked, openAlone } from "./lock.ts";
import { damaged, refusal, unusable } from "./refusals.ts";
import { requireShard, shardMarkOf } from "./shard-mark.ts";

export type Host = Pick<AdapterHost, "baseDir" | "clock" | "log"> & Partial<Pick<AdapterHost, "plannedBackends">>;

export interface Format extends Tuning {
  kind: AdapterKind;
  /** Tells our files from other programs', and from each other. */
  applicationId: number;
  pageBytes: number;
  schema: string;
  shard?: ShardPlace;
}

export const FIRST_FORMAT = 1;
/** A file has this only while it may hold what an engine of the first would misread: shared bodies, an index or a shard. */
export const NEWEST_FORMAT = 2;
/** Checking a larger file would hold up the start. Damage in one fails the calls that meet it. */
const MOST_BYTES_TO_CHECK = 16 * MIB;

/**
 * `LogSyncs` adds the sync after each commit, which is all that `synchronous = FULL` would. The cache is small, because
 * SQLite walks through all of it at most commits that split a page.
 */
const SETTINGS = `
  PRAGMA synchronous = NORMAL;
  PRAGMA fullfsync = ON;
  PRAGMA temp_store = MEMORY;
  PRAGMA cache_size = -4096;
  PRAGMA journal_size_limit = ${2 * LOG_BYTES};
`;

const openByHost = new WeakMap<Host, Sqlite.Database[]>();

/** Opens the file for this engine alone, and gives what `build` makes of it. On any fault it is closed again. */
export async function openDatabase<T>(
  host: Host,
  filePath: string | undefined,
  format: Format,
  build: (database: Database) => Promise<T>,
): Promise<T> {
  requireBinary();
  const { kind, shard } = format;
  const filledBy = host.plannedBackends?.find((planned) => planned.filledBy)?.filledBy;
  if (filledBy !== "migrate") await refuseLostFiles(host, pathOf(kind, host.baseDir, filePath, shard));
  const path = ensureFile({ kind, baseDir: host.baseDir, filePath, shard, isImporting: filledBy === "import" }, () =>
    emptyImage(format),
  );
  const { sqlite, unlock } = await openLocked(path);
  try {
    // A restore may have begun since the file was found.
    refuseHalfRestored(path);
    verify(sqlite, format);
    requireShard(sqlite, shard ?? UNSHARDED);
    sqlite.exec(SETTINGS);
    if (sqlite.pragma("journal_mode = WAL", { simple: true }) !== "wal") {
      throw refusal(`The file system of ${path} cannot hold a write-ahead log. Set file_path to a local disk.`);
    }
    const database = new Database({ sqlite, unlock }, host, format);
    openByHost.set(host, [...openFilesOf(host), sqlite]);
    recordCompanions(openFilesOf(host));
    return await build(database);
  } catch (error) {
    unlock();
    throw toRefusal(path, error);
  }
}

function openFilesOf(host: Host): Sqlite.Database[] {
  return openByHost.get(host)?.filter((sqlite) => sqlite.open) ?? [];
}

async function openLocked(path: string): Promise<Locked> {
  try {
    return await openAlone(path);
  } catch (error) {
    throw toRefusal(path, error);
  }
}

/** Asks each file that is there about those that are not, before any of them is made. */
async function refuseLostFiles(host: Host, path: string): Promise<void> {
  const open = openFilesOf(host);
  const paths = [...new Set([path, ...plannedPaths(host), ...open.map(({ name }) => name)])];
  if (paths.every((each) => existsSync(each))) return;
  for (const each of paths) refuseHalfRestored(each);
  for (const sqlite of open) refuseLostCompanion(sqlite, paths);
  for (const other of paths.filter((each) => hasContent(each) && !open.some(({ name }) => name === each))) {
    const { sqlite, unlock } = await openLocked(other);
    try {
      refuseLostCompanion(sqlite, paths);
    } catch (error) {
      throw toRefusal(other, error);
    } finally {
      unlock();
    }
  }
}

function plannedPaths({ baseDir, plannedBackends = [] }: Host): string[] {
  return plannedBackends
    .filter(({ selection }) => selection.name === "file")
    .map(({ kind, selection, shard }) =>
      pathOf(kind, baseDir, (selection.config as { file_path?: string }).file_path, shard),
    );
}

/** better-sqlite3 loads its binary on first use. It has none after an install without scripts, or under another Node. */
function requireBinary(): void {
  try {
    new Sqlite(":memory:").close();
  } catch (cause) {
    throw new ConfigError(
      [],
      `The file adapter needs SQLite, and better-sqlite3 has no binary that Node ${process.version} can load. Run: npm rebuild better-sqlite3`,
      { cause },
    );
  }
}

function emptyImage({ applicationId, pageBytes, schema, shard = UNSHARDED }: Format): Buffer {
  const isShard = shard.count > 1;
  const sqlite = new Sqlite(":memory:");
  sqlite.exec(`
    PRAGMA page_size = ${pageBytes};
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA application_id = ${applicationId};
    PRAGMA user_version = ${isShard ? NEWEST_FORMAT : FIRST_FORMAT};
    ${isShard ? shardMarkOf(shard) : ""}
    ${COMPANIONS_SCHEMA}
    ${schema}`);
  const image = sqlite.serialize();
  sqlite.close();
  return image;
}

function verify(sqlite: Sqlite.Database, { applicationId, kind }: Format): void {
  const path = sqlite.name;
  if (sqlite.pragma("application_id", { simple: true }) !== applicationId) {
    throw refusal(
      `${path} is a SQLite database, but not an iii-ts ${kind}.sqlite. Move it away, or set file_path to another folder.`,
    );
  }
  const version = sqlite.pragma("user_version", { simple: true }) as number;
  if (version > NEWEST_FORMAT) {
    throw refusal(
      `${path} has format ${version}, and this version reads up to ${NEWEST_FORMAT}. Upgrade @iii-ts/adapter-file.`,
    );
  }
  if (version < FIRST_FORMAT) throw damaged(path, "it has no format version");
  if (statSync(path).size > MOST_BYTES_TO_CHECK) return;
  const verdict = sqlite.pragma("quick_check(1)", { simple: true }) as string;
  if (verdict !== "ok") throw damaged(path, verdict.replaceAll("\n", " "));
}

function toRefusal(path: string, error: unknown): Error {
  if (isConfigError(error) || codeOf(error) === "SHARD_COUNT") return error as Error;
  if (isEngineError(error)) return toRefusal(path, error.cause);
  if (isInUse(error)) {
    return refusal(
      `${path} is in use by another engine or program. Stop that one, or give this engine its own file_path.`,
      error,
    );
  }
  // A plain error here is a missing table or column.
  if (failedWith(error, "CORRUPT", "NOTADB", "ERROR")) return damaged(path, (error as Error).message, error);
  return error instanceof Sqlite.SqliteError ? unusable(path, error) : (error as Error);
}
