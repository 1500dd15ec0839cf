import { createReadStream, existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { Replacement } from "@iii-ts/adapter-file/maintenance";
import { codeOf, messageOf } from "@iii-ts/protocol";
import { Failure } from "../../failure.ts";
import { type ConfirmOptions, confirm } from "../../terminal/confirm.ts";
import { type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { loadFileTools, type PlannedEntry, plannedEntriesOf } from "../deployment.ts";
import { rememberOwner } from "../owner.ts";
import { faultOf, type Manifest, pathIn, readManifest, unusableBackup } from "./manifest.ts";

function kindsOf(items: readonly { kind: string }[]): string {
  return (
    items
      .map(({ kind }) => kind)
      .sort()
      .join(", ") || "none"
  );
}

/** The files of each kind go to the config's entries of that kind, in order. */
function replacementsFor(folder: string, { files }: Manifest, entries: readonly PlannedEntry[]): Replacement[] {
  const free = entries.filter(({ file }) => file !== undefined);
  if (kindsOf(free) !== kindsOf(files)) {
    throw unusableBackup(
      folder,
      `its files (${kindsOf(files)}) are not those of this config (${kindsOf(free)}). Use the config that it was taken with, then iii migrate`,
    );
  }
  return files.map((file, index) => {
    const source = pathIn(folder, file, index);
    if (!existsSync(source)) throw unusableBackup(folder, `${basename(source)} is missing`);
    const [entry] = free.splice(
      free.findIndex(({ kind }) => kind === file.kind),
      1,
    );
    const path = entry?.file as string;
    const handOver = rememberOwner(path);
    const write = (draft: string): Promise<void> =>
      withProgress(`Copying and verifying ${basename(source)}`, async () => {
        await writeFile(draft, createReadStream(source), { mode: 0o600, flush: true });
        const fault = await faultOf(draft, file);
        if (fault) throw unusableBackup(folder, `${basename(source)} is unusable, because ${fault}`);
        handOver(draft);
      });
    return { path, write };
  });
}

/** `iii restore`. */
export async function restore(
  named: string,
  options: OutputOptions & ConfirmOptions & { config?: string },
): Promise<void> {
  const folder = resolve(named);
  const manifest = await readManifest(folder);
  const replacements = replacementsFor(folder, manifest, await plannedEntriesOf(options.config));
  const { replaceFiles } = await loadFileTools();
  const { taken_at, omitted } = manifest;
  const approve = (existing: string[]): Promise<void> =>
    confirm(options, `This sets ${existing.join(" and ")} aside, and goes back to the data of ${taken_at}.`);
  const asides = await replaceFiles(replacements, approve).catch((error) => {
    throw codeOf(error) === "IN_USE" ? new Failure(messageOf(error), "refused") : error;
  });
  const files = replacements.map(({ path }) => path);
  await report(
    options,
    { taken_at, files, set_aside: asides, omitted },
    `Restored the data of ${taken_at} to ${files.join(" and ")}`,
    ...asides.map((aside) => `The earlier data is in ${aside}. Delete it when you no longer need it.`),
    ...omitted.map((backend) => `Not in this backup: ${backend}`),
  );
}
