import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { EngineError } from "@iii-ts/core";
import { failedWith } from "../database/failures.ts";
import { hasContent, makeFolder, restoreMarkOf, syncFolder } from "../database/folder.ts";
import { isInUse, type Locked, openAlone } from "../database/lock.ts";

export interface Replacement {
  /** The file that an engine opens. */
  path: string;
  /** Makes a synced and checked file at `draft`, or throws. */
  write(draft: string): Promise<void>;
}

const draftOf = (path: string): string => `${path}.incoming`;

/** Gives nothing for a file too damaged for any engine to be running on it. */
async function holdLock(path: string): Promise<Locked | undefined> {
  try {
    return hasContent(path) ? await openAlone(path) : undefined;
  } catch (error) {
    if (failedWith(error, "CORRUPT", "NOTADB")) return undefined;
    if (!isInUse(error)) throw error;
    throw new EngineError("IN_USE", `${path} is in use. Stop its engine first. Nothing changed.`);
  }
}

function partsOf(path: string): string[] {
  return [`${path}-wal`, `${path}-journal`, path].filter((part) => fs.existsSync(part));
}

/** Gives the folder that the old file went to, if there was one. */
function swap(path: string, asideName: string): string | undefined {
  const [folder, old] = [dirname(path), partsOf(path)];
  const aside = join(folder, asideName);
  if (old.length > 0) {
    fs.mkdirSync(aside, { recursive: true, mode: 0o700 });
    for (const part of old) fs.renameSync(part, join(aside, basename(part)));
    syncFolder(aside);
  }
  fs.renameSync(draftOf(path), path);
  syncFolder(folder);
  return old.length > 0 ? aside : undefined;
}

/**
 * Replaces the files of a stopped engine together, and gives the folders that now hold the old ones.
 * All are marked before the first is touched, and no engine opens a marked file, so a mixed set never starts.
 * `approve` gets the files that exist, and throws to leave them.
 */
export async function replaceFiles(
  replacements: readonly Replacement[],
  approve: (existing: string[]) => Promise<void>,
): Promise<string[]> {
  const paths = replacements.map(({ path }) => path);
  const locks: (Locked | undefined)[] = [];
  const lockAll = async (): Promise<void> => {
    for (const [index, path] of paths.entries()) locks[index] ??= await holdLock(path);
  };
  try {
    await lockAll();
    for (const { path, write } of replacements) {
      makeFolder(dirname(path));
      fs.rmSync(draftOf(path), { force: true });
      await write(draftOf(path));
    }
    const existing = paths.filter((path) => partsOf(path).length > 0);
    if (existing.length > 0) await approve(existing);
    // An engine may have made a missing file meanwhile.
    await lockAll();
    for (const path of paths) {
      fs.writeFileSync(restoreMarkOf(path), "", { flush: true });
      syncFolder(dirname(path));
    }
  } catch (error) {
    for (const path of paths) fs.rmSync(draftOf(path), { force: true });
    throw error;
  } finally {
    for (const held of locks) held?.unlock();
  }
  const asideName = `before-restore-${new Date().toISOString().replaceAll(":", "-")}`;
  const asides = new Set(paths.flatMap((path) => swap(path, asideName) ?? []));
  for (const path of paths) {
    fs.rmSync(restoreMarkOf(path));
    syncFolder(dirname(path));
  }
  return [...asides];
}
