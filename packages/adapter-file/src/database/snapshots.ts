import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { open, rm } from "node:fs/promises";
import { EngineError, type Snapshot } from "@iii-ts/core";
import { MIB, messageOf } from "@iii-ts/core/protocol";
import type Sqlite from "better-sqlite3";
import type { DiskSpace } from "./disk-space.ts";

/** SQLite locks 512 bytes from here, and stores nothing in them. Windows lets no other descriptor read them. */
const LOCK_OFFSET = 1024 * MIB;
const LOCK_BYTES = 512;

/** Reads the MiB at `offset`, with zeros for the locked bytes. */
export function readChunk(descriptor: number, buffer: Buffer, offset: number): Buffer {
  const skipped = offset === LOCK_OFFSET ? LOCK_BYTES : 0;
  buffer.fill(0, 0, skipped);
  return buffer.subarray(0, skipped + fs.readSync(descriptor, buffer, skipped, MIB - skipped, offset + skipped));
}

/**
 * Copies an open database without holding up its writes. Commits go to the write-ahead log, and only a checkpoint
 * changes the main file. So after one last checkpoint, that file stays an image of this instant while it is copied.
 */
export class Snapshots {
  readonly #sqlite: Sqlite.Database;
  readonly #space: DiskSpace;
  /** Stays open as long as the database, because closing it would drop this process's lock on the file. */
  #descriptor: number | undefined;
  #isCopying = false;

  constructor(sqlite: Sqlite.Database, space: DiskSpace) {
    this.#space = space;
    this.#sqlite = sqlite;
  }

  /** While this is true, a checkpoint fails the snapshot. */
  get isCopying(): boolean {
    return this.#isCopying;
  }

  async take(): Promise<Snapshot> {
    const sqlite = this.#sqlite;
    if (this.#isCopying) throw this.#failure("another copy is being made");
    const checkpointPages = sqlite.pragma("wal_autocheckpoint", { simple: true });
    this.#isCopying = true;
    try {
      sqlite.pragma("wal_autocheckpoint = 0");
      if (sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0) throw new Error("it is busy");
      this.#descriptor ??= fs.openSync(sqlite.name, "r");
      return await this.#copy(this.#descriptor);
    } catch (error) {
      throw this.#failure(messageOf(error), error);
    } finally {
      this.#isCopying = false;
      if (sqlite.open) sqlite.pragma(`wal_autocheckpoint = ${checkpointPages}`);
    }
  }

  /** Call it right after the database has closed. */
  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** The copy is local, so that the log grows for as long as the disk takes, and not for as long as a reader does. */
  async #copy(descriptor: number): Promise<Snapshot> {
    const { name } = this.#sqlite;
    const { size: bytes, mtimeMs } = fs.fstatSync(descriptor);
    if (!this.#space.hasRoomFor(bytes)) throw new Error("its disk has no room for a temporary copy");
    const path = `${name}.${randomUUID()}.tmp`;
    const copy = await open(path, "wx+", 0o600);
    try {
      // Without a name, its space comes back however the process ends.
      await rm(path);
      const hash = createHash("sha256");
      const buffer = Buffer.allocUnsafe(MIB);
      for (let offset = 0; offset < bytes; offset += MIB) {
        if (!this.#sqlite.open) throw new Error("the engine has stopped");
        const chunk = readChunk(descriptor, buffer, offset);
        const now = fs.fstatSync(descriptor);
        if (now.mtimeMs !== mtimeMs || now.size !== bytes) throw new Error("it changed meanwhile");
        hash.update(chunk);
        await copy.writeFile(chunk);
      }
      return {
        bytes,
        sha256: hash.digest("hex"),
        async read(offset, length) {
          const { buffer: part, bytesRead } = await copy.read(Buffer.alloc(length), 0, length, offset);
          return part.subarray(0, bytesRead);
        },
        release: () => copy.close(),
      };
    } catch (error) {
      await copy.close();
      throw error;
    }
  }

  #failure(reason: string, cause?: unknown): EngineError {
    return new EngineError("BACKUP_FAILED", `Cannot copy ${this.#sqlite.name}: ${reason}.`, { cause });
  }
}
