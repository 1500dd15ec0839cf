import { existsSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, messageOf } from "@iii-ts/protocol";
import { shellWord } from "../client/command-line.ts";
import { Failure } from "../failure.ts";
import { locateBesideCli, locateInProject } from "../packages/import-package.ts";
import { type OutputOptions, report } from "../terminal/output.ts";
import { FIRST_RUN, scriptsOf, starterFiles, TOOLS } from "./starter.ts";

const CLI = "@iii-ts/engine-cli";
const SDK = "@iii-ts/sdk";
const TESTING = "@iii-ts/testing";
/** What an install from git goes by. It exports the SDK. */
const BUNDLE = "iii-ts";

/** A package's entry is `dist/index.js`. */
function folderOf(name: string): string {
  return dirname(dirname(fileURLToPath(locateBesideCli(name) ?? "")));
}

/** A manifest that cannot be read is left for npm to explain. */
function isModuleProject(manifest: string): boolean {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(manifest))).type === "module";
  } catch {
    return false;
  }
}

function npmInstall(specifiers: string[], ...flags: string[]): string[] {
  return specifiers.length === 0 ? [] : [["npm install", ...flags, ...specifiers.map(shellWord)].join(" ")];
}

/** False if something has that name, even a dangling link. */
async function create(path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

async function writeMissing(
  folder: string,
  files: Record<string, string>,
): Promise<{ created: string[]; kept: string[] }> {
  const [created, kept]: [string[], string[]] = [[], []];
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) {
      // The engine would read a new config.yaml in place of it.
      if (name === "config.yaml" && existsSync(join(folder, "config.yml"))) kept.push("config.yml");
      else ((await create(join(folder, name), text)) ? created : kept).push(name);
    }
  } catch (error) {
    throw new Failure(`Cannot write the project: ${messageOf(error)}. Name a folder that you may write to.`);
  }
  return { created, kept };
}

/**
 * The project links to the very packages that this command runs from. That holds for a checkout, an install from git
 * and tarballs alike, and asks no registry for a name that it does not have.
 */
export async function init(given: string, options: OutputOptions): Promise<void> {
  if (given === "") throw new Failure("The folder's name is empty. Name one, or leave it out for this one.", "usage");
  const folder = resolve(given);
  const manifest = join(folder, "package.json");
  const hasManifest = existsSync(manifest);
  const extension = !hasManifest || isModuleProject(manifest) ? "ts" : "mts";
  const installed = hasManifest ? [SDK, BUNDLE].find((name) => locateInProject(name, folder)) : undefined;
  const hasCli = installed === BUNDLE || (installed && locateInProject(CLI, folder));
  const cli = hasCli ? relative(folder, folderOf(CLI)).replaceAll(sep, "/") : `node_modules/${CLI}`;
  const { created, kept } = await writeMissing(
    folder,
    starterFiles({
      name:
        basename(folder)
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join("-") ?? "app",
      sdk: installed ?? SDK,
      testing: installed === BUNDLE ? `${BUNDLE}/testing` : TESTING,
      extension,
      schemaPath: `./${encodeURI(cli)}/config.schema.json`,
      dependencies: { [CLI]: `file:${folderOf(CLI)}`, [SDK]: `file:${folderOf(SDK)}` },
      devDependencies: { [TESTING]: `file:${folderOf(TESTING)}` },
    }),
  );

  const absent = [...(hasCli ? [] : [CLI]), ...(installed ? [] : [SDK])].map(folderOf);
  const tools = [
    ...(installed === BUNDLE || locateInProject(TESTING, folder) ? [] : [folderOf(TESTING)]),
    ...Object.entries(TOOLS)
      .filter(([name]) => !existsSync(join(folder, "node_modules", name)))
      .map(([name, range]) => `${name}@${range}`),
  ];
  const { engine, worker, test } = scriptsOf({ extension });
  const setUp = [
    ...(folder === process.cwd() ? [] : [`cd ${shellWord(given.startsWith("-") ? `./${given}` : given)}`]),
    ...(hasManifest ? [...npmInstall(absent), ...npmInstall(tools, "--save-dev")] : ["npm install"]),
    `npx ${test}`,
  ];
  const serve = [`npx ${engine}`, `npx ${worker}`];
  const tryIt = FIRST_RUN.map((command) => `npx iii ${command}`);
  const indented = (command: string): string => `  ${command}`;
  await report(
    options,
    { folder, created, kept, next: [...setUp, ...serve, ...tryIt] },
    ...(created.length > 0 ? [`Created ${created.join(", ")} in ${folder}`] : []),
    ...(kept.length > 0 ? [`Kept your ${kept.join(", ")}`] : []),
    ...(kept.includes(".gitignore") && created.length > 0
      ? ["Have git ignore data/, where the engine keeps its files."]
      : []),
    "",
    "Next:",
    ...setUp.map(indented),
    "",
    "Start the engine and the worker, each in a terminal of its own:",
    ...serve.map(indented),
    "",
    "Then start a run, approve it, and see what happened:",
    ...tryIt.map(indented),
  );
}
