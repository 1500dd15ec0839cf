import { type EngineError, notApplied, outcomeUnknown } from "@iii-ts/core";
import Sqlite from "better-sqlite3";

/** Whether SQLite failed with one of these codes, or with an extended form of one. */
export function failedWith(error: unknown, ...codes: string[]): boolean {
  return error instanceof Sqlite.SqliteError && codes.some((code) => error.code.startsWith(`SQLITE_${code}`));
}

/** Whether the fault is the disk's or the file's, and not that of one operation. */
export function isStorageFault(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && !failedWith(error, "CONSTRAINT", "MISMATCH", "TOOBIG");
}

function explain(path: string, error: unknown): string {
  if (failedWith(error, "FULL")) return `The disk that holds ${path} is full. Free some space, then try again.`;
  const { message } = error as Error;
  if (failedWith(error, "CORRUPT", "NOTADB")) return `${path} is damaged (${message}). Restore it from a backup.`;
  const isDisk = isStorageFault(error) || "syscall" in Object(error);
  return `Could not use ${path} (${message}).${isDisk ? " Check the disk and its free space." : ""}`;
}

export function noRoom(path: string): EngineError {
  return notApplied(
    `The disk that holds ${path} is nearly full, and the rest is kept for running and deleting what is stored. Let the backlog drain, purge or delete some of it, or free some space, then try again.`,
  );
}

export function failureBeforeCommit(path: string, error: unknown): EngineError {
  return notApplied(explain(path, error), error);
}

/** A full disk stops a commit short of its last record. After other faults, that record may be there at the next open. */
export function failureOfCommit(path: string, error: unknown): EngineError {
  return (failedWith(error, "FULL") ? notApplied : outcomeUnknown)(explain(path, error), error);
}
