import { statSync } from "node:fs";
import { ConfigError, type Engine, isConfigError, isEngineError, MIB } from "@iii-ts/core";
import Sqlite from "better-sqlite3";
import { Database } from "./database.ts";
import { failedWith } from "./failures.ts";
import { ensureFile, refuseHalfRestored } from "./folder.ts";
import { damaged, refusal, unusable } from "./refusals.ts";

export type Host = Pick<Engine, "baseDir" | "clock" | "log">;

export interface Format {
  fileName: string;
  /** Tells our files from other programs', and from each other. */
  applicationId: number;
  pageBytes: number;
  schema: string;
}

export const FORMAT_VERSION = 1;
/** Checking a larger file would hold up the start. Damage in one fails the calls that meet it. */
const MOST_BYTES_TO_CHECK = 16 * MIB;

/** The size at which the write-ahead log is copied into the file. Scattered pages sync faster when many go at once. */
const LOG_BYTES = 64 * MIB;

const SETTINGS = `
  PRAGMA synchronous = FULL;
  PRAGMA fullfsync = ON;
  PRAGMA temp_store = MEMORY;
  PRAGMA cache_size = -16384;
  PRAGMA journal_size_limit = ${2 * LOG_BYTES};
`;

/** Opens the file for this engine alone, and gives what `build` makes of it. On any fault it is closed again. */
export async function openDatabase<T>(
  host: Host,
  filePath: string | undefined,
  format: Format,
  build: (database: Database) => Promise<T>,
): Promise<T> {
  requireBinary();
  const path = ensureFile({ baseDir: host.baseDir, filePath, fileName: format.fileName }, () => emptyImage(format));
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(path, { fileMustExist: true, timeout: 0 });
    lock(sqlite);
    // A restore may have begun since the file was found.
    refuseHalfRestored(path);
    verify(sqlite, format);
    sqlite.exec(`${SETTINGS} PRAGMA wal_autocheckpoint = ${LOG_BYTES / format.pageBytes}`);
    if (sqlite.pragma("journal_mode = WAL", { simple: true }) !== "wal") {
      throw refusal(`The file system of ${path} cannot hold a write-ahead log. Set file_path to a local disk.`);
    }
    return await build(new Database(sqlite, host.log));
  } catch (error) {
    sqlite?.close();
    throw toRefusal(path, error);
  }
}

/** The lock is the operating system's, so it ends with the process, however that ends. */
export function lock(sqlite: Sqlite.Database): void {
  sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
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

function emptyImage({ applicationId, pageBytes, schema }: Format): Buffer {
  const sqlite = new Sqlite(":memory:");
  sqlite.exec(`
    PRAGMA page_size = ${pageBytes};
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA application_id = ${applicationId};
    PRAGMA user_version = ${FORMAT_VERSION};
    ${schema}`);
  const image = sqlite.serialize();
  sqlite.close();
  return image;
}

function verify(sqlite: Sqlite.Database, { applicationId, fileName }: Format): void {
  const path = sqlite.name;
  if (sqlite.pragma("application_id", { simple: true }) !== applicationId) {
    throw refusal(
      `${path} is a SQLite database, but not an iii-ts ${fileName}. Move it away, or set file_path to another folder.`,
    );
  }
  const version = sqlite.pragma("user_version", { simple: true }) as number;
  if (version > FORMAT_VERSION) {
    throw refusal(
      `${path} has format ${version}, and this version reads format ${FORMAT_VERSION}. Upgrade @iii-ts/adapter-file.`,
    );
  }
  if (version < FORMAT_VERSION) throw damaged(path, "it has no format version");
  if (statSync(path).size > MOST_BYTES_TO_CHECK) return;
  const verdict = sqlite.pragma("quick_check(1)", { simple: true }) as string;
  if (verdict !== "ok") throw damaged(path, verdict.replaceAll("\n", " "));
}

function toRefusal(path: string, error: unknown): Error {
  if (isConfigError(error)) return error;
  if (isEngineError(error)) return toRefusal(path, error.cause);
  if (failedWith(error, "BUSY", "LOCKED")) {
    return refusal(
      `${path} is in use by another engine or program. Stop that one, or give this engine its own file_path.`,
      error,
    );
  }
  // A plain error here is a missing table or column.
  if (failedWith(error, "CORRUPT", "NOTADB", "ERROR")) return damaged(path, (error as Error).message, error);
  return error instanceof Sqlite.SqliteError ? unusable(path, error) : (error as Error);
}
