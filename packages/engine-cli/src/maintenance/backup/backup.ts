import { existsSync } from "node:fs";
import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Backend } from "@iii-ts/core/worker";
import { type Backup, backupContents, takeBackup } from "@iii-ts/maintenance";
import { codeOf, MIB, messageOf } from "@iii-ts/protocol";
import type { ConnectionOptions } from "../../client/connection-options.ts";
import { withEngine } from "../../client/with-engine.ts";
import { Failure } from "../../failure.ts";
import { type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { counted } from "../../terminal/text.ts";
import { loadFileTools, OpenBackends, plannedEntriesOf, requireFiles } from "../deployment.ts";
import { faultOf, type Manifest, pathIn, writeManifest } from "./manifest.ts";

type Options = ConnectionOptions & OutputOptions & { stopped?: boolean; config?: string; filesOnly?: boolean };
type Source = Pick<Backup, "contents" | "read">;
type Save = (source: Source) => Promise<Manifest>;

async function fromRunningEngine(options: Options, save: Save): Promise<Manifest> {
  let hasConnected = false;
  try {
    return await withEngine(options, async (call) => {
      hasConnected = true;
      const contents = backupContents.parse(await call("engine::backup::begin", { files_only: options.filesOnly }));
      const read: Source["read"] = async (file, offset, length) =>
        Buffer.from(await call<string>("engine::backup::read", { file, offset, length }), "base64");
      return save({ contents, read });
    });
  } catch (error) {
    if (hasConnected || !(error instanceof Failure) || error.kind !== "unreachable") throw error;
    throw new Failure(`${error.message} To back up a stopped engine, add --stopped.`, error.kind);
  }
}

async function fromStoppedEngine({ config, filesOnly = false }: Options, save: Save): Promise<Manifest> {
  const entries = await plannedEntriesOf(config);
  requireFiles(entries);
  const opened = new OpenBackends();
  let taken: Backup | undefined;
  try {
    const backends: Backend[] = [];
    for (const entry of entries) if (entry.file || !filesOnly) backends.push((await opened.open(entry)).backend);
    taken = await takeBackup(backends, filesOnly).catch((error) => {
      throw codeOf(error) === "UNSUPPORTED" ? new Failure(messageOf(error), "refused") : error;
    });
    return await save(taken);
  } finally {
    await taken?.release();
    await opened.closeAll();
  }
}

async function fill(draft: string, source: Source, takenAt: Date, update: (text: string) => void): Promise<Manifest> {
  const { files } = source.contents;
  for (const [index, file] of files.entries()) {
    const path = pathIn(draft, file, index);
    async function* chunks(): AsyncGenerator<Buffer> {
      for (let offset = 0; offset < file.bytes; offset += MIB) {
        update(`Copying file ${index + 1} of ${files.length}: ${Math.floor((100 * offset) / file.bytes)}%`);
        yield await source.read(index, offset, MIB);
      }
    }
    await writeFile(path, chunks(), { mode: 0o600, flush: true });
    update(`Verifying file ${index + 1} of ${files.length}`);
    const fault = await faultOf(path, file);
    if (fault) throw new Failure(`The copy of the ${file.kind} file is unusable: ${fault}. No backup was made.`);
  }
  const manifest = { taken_at: takenAt.toISOString(), ...source.contents };
  await writeManifest(draft, manifest);
  return manifest;
}

/** `iii backup`. The folder gets its name only once all of it is synced and verified. */
export async function backup(named: string, options: Options): Promise<void> {
  if (options.config !== undefined && !options.stopped) {
    throw new Failure("--config is for a stopped engine. Add --stopped, or name a running one with --url.", "usage");
  }
  const folder = resolve(named);
  if (existsSync(folder)) throw new Failure(`${folder} exists already. Name a new folder.`, "refused");
  const { syncFolder } = await loadFileTools();
  // Only its owner can enter a temporary folder.
  const draft = await mkdtemp(`${folder}.partial-`).catch((error) => {
    throw new Failure(`Cannot make a folder in ${dirname(folder)} (${codeOf(error)}). Create it, or choose another.`);
  });
  let manifest: Manifest;
  try {
    const takenAt = new Date();
    manifest = await withProgress("Taking a snapshot", (update) =>
      (options.stopped ? fromStoppedEngine : fromRunningEngine)(options, (from) => fill(draft, from, takenAt, update)),
    );
    syncFolder(draft);
    await rename(draft, folder);
    syncFolder(dirname(folder));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  const { files, omitted } = manifest;
  const size = (files.reduce((sum, { bytes }) => sum + bytes, 0) / MIB).toFixed(1);
  await report(
    options,
    { folder, ...manifest },
    `Backed up and verified ${counted(files.length, "file")} (${size} MiB) in ${folder}`,
    ...omitted.map((backend) => `Not in this backup: ${backend}`),
  );
}
