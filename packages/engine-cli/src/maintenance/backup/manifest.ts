import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { z } from "@iii-ts/core";
import { type BackupContents, backupContents } from "@iii-ts/maintenance";
import { codeOf } from "@iii-ts/protocol";
import { Failure } from "../../failure.ts";
import { loadFileTools } from "../deployment.ts";

const MANIFEST = "backup.json";
const FORMAT = 1;

export type Manifest = BackupContents & { taken_at: string };
export type BackupFile = BackupContents["files"][number];

const manifestSchema = backupContents.and(z.object({ format: z.literal(FORMAT), taken_at: z.iso.datetime() }));

/** `index` is the file's position in the manifest. */
export function pathIn(folder: string, { kind }: BackupFile, index: number): string {
  return join(folder, `${index + 1}-${kind}.sqlite`);
}

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  const text = `${JSON.stringify({ format: FORMAT, ...manifest }, null, 2)}\n`;
  return writeFile(join(folder, MANIFEST), text, { mode: 0o600, flush: true });
}

export function unusableBackup(folder: string, reason: string): Failure {
  return new Failure(`${folder} cannot be restored: ${reason}. Nothing changed.`, "refused");
}

export async function readManifest(folder: string): Promise<Manifest> {
  if (!(await stat(folder).catch(() => undefined))) throw new Failure(`There is no backup at ${folder}.`, "notFound");
  let stored: { format?: unknown };
  try {
    stored = Object(JSON.parse(await readFile(join(folder, MANIFEST), "utf8")));
  } catch (error) {
    if (error instanceof SyntaxError) throw unusableBackup(folder, `its ${MANIFEST} is damaged`);
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
    throw unusableBackup(folder, `it has no ${MANIFEST}, so it is not a finished backup`);
  }
  if (typeof stored.format === "number" && stored.format > FORMAT) {
    throw unusableBackup(folder, `it has format ${stored.format}, and this version reads ${FORMAT}. Upgrade iii`);
  }
  const { data } = manifestSchema.safeParse(stored);
  if (!data) throw unusableBackup(folder, `its ${MANIFEST} is damaged`);
  return data;
}

/** Reads a copy back from the disk, and tells what is wrong with it, if anything. */
export async function faultOf(path: string, { kind, sha256 }: BackupFile): Promise<string | undefined> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  if (hash.digest("hex") !== sha256) return "its checksum does not match";
  return (await loadFileTools()).faultOfCopy(kind, path);
}
