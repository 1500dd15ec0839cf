import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { codeOf, ignore } from "@iii-ts/core/protocol";
import Sqlite from "better-sqlite3";
import { failedWith } from "./failures.ts";

/** Node versions pad a shorter socket name differently. */
const SOCKET_NAME_LENGTH = 107;
/** macOS has it, and Node has no name for it. */
const O_EXLOCK = 0x20;

export interface Locked {
  sqlite: Sqlite.Database;
  /** Closes the database, and lets others in. Call it once. */
  unlock(): void;
}

/**
 * On Linux and macOS, a process loses SQLite's lock as soon as it closes any descriptor of the file, as a program
 * does that embeds the engine and copies its folder. This one belongs to a descriptor of its own.
 */
async function holdSecondLock(path: string): Promise<() => void> {
  if (process.platform === "darwin") {
    const descriptor = fs.openSync(`${path}.lock`, fs.constants.O_CREAT | fs.constants.O_NONBLOCK | O_EXLOCK, 0o600);
    return () => fs.closeSync(descriptor);
  }
  if (process.platform !== "linux") return ignore;
  const { dev, ino } = fs.statSync(path, { bigint: true });
  const name = `\0iii-ts:${dev}:${ino}:`.padEnd(SOCKET_NAME_LENGTH, "-");
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path: name, exclusive: true }), "listening");
  return () => void server.close();
}

/** Opens an existing file, and keeps every other engine out. The locks end with the process, however that ends. */
export async function openAlone(path: string): Promise<Locked> {
  const release = await holdSecondLock(path);
  let sqlite: Sqlite.Database | undefined;
  const unlock = (): void => {
    sqlite?.close();
    release();
  };
  try {
    sqlite = new Sqlite(path, { fileMustExist: true, timeout: 0 });
    sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    return { sqlite, unlock };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Whether `openAlone` failed because someone else has the file. */
export function isInUse(error: unknown): boolean {
  return failedWith(error, "BUSY", "LOCKED") || ["EADDRINUSE", "EAGAIN"].includes(codeOf(error) ?? "");
}
