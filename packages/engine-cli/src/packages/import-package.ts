import { existsSync } from "node:fs";
import { isAbsolute, join, resolve as resolvePath } from "node:path";
import { pathToFileURL } from "node:url";
import { ConfigError } from "@iii-ts/core";
import { codeOf, messageOf } from "@iii-ts/protocol";
import { resolve } from "import-meta-resolve";
import { Failure } from "../failure.ts";

function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

function resolveFrom(parentUrl: string, specifier: string): string | undefined {
  try {
    return resolve(specifier, parentUrl);
  } catch (error) {
    // An installed package without its main file has the same code, but the message names a path.
    const isAbsent = codeOf(error) === "ERR_MODULE_NOT_FOUND" && messageOf(error).includes(`'${packageOf(specifier)}'`);
    if (isAbsent) return undefined;
    throw error;
  }
}

export function locateInProject(specifier: string, baseDir: string): string | undefined {
  try {
    return resolveFrom(pathToFileURL(join(baseDir, "package.json")).href, specifier);
  } catch (error) {
    if (codeOf(error) !== "ERR_INVALID_PACKAGE_CONFIG") throw error;
    // Unlike Node and npm, the resolver refuses a manifest with a byte order mark. From here it does not read the project's.
    return resolveFrom(pathToFileURL(join(baseDir, "node_modules", "index.js")).href, specifier);
  }
}

export function locateBesideCli(specifier: string): string | undefined {
  return resolveFrom(import.meta.url, specifier);
}

async function loading<T>(specifier: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new ConfigError([], `${specifier} failed to load: ${String(cause)}`, { cause });
  }
}

/** Looks from the config's folder, then beside the CLI. Gives false only when the package is in neither place. */
export function importPackage(specifier: string, baseDir: string): Promise<boolean> {
  return loading(specifier, async () => {
    const url = locateInProject(specifier, baseDir) ?? locateBesideCli(specifier);
    if (url) await import(url);
    return url !== undefined;
  });
}

export function notInstalled(specifier: string, baseDir: string): string {
  const name = packageOf(specifier);
  return `${name} is not installed. In ${baseDir}, run: npm install ${name}`;
}

/** Adapters are optional, so an entry of one's package is found as an engine would find the adapter. */
export async function importTools<Tools>(specifier: string, baseDir: string): Promise<Tools> {
  const url = locateInProject(specifier, baseDir) ?? locateBesideCli(specifier);
  if (!url) throw new Failure(notInstalled(specifier, baseDir));
  return import(url);
}

/** Imports one item of `imports`: a package, or a file relative to the config. */
export async function importListed(specifier: string, baseDir: string): Promise<void> {
  const file = resolvePath(baseDir, specifier);
  if (specifier.startsWith(".") || isAbsolute(specifier)) {
    if (!existsSync(file)) throw new ConfigError([], `There is no file ${file}.`);
    await loading(specifier, () => import(pathToFileURL(file).href));
  } else if (!(await importPackage(specifier, baseDir))) {
    const meansFile = existsSync(file) || /\.[cm]?js$/.test(specifier);
    const hint = meansFile ? `To import a file, write ./${specifier}. As a package, ` : "";
    throw new ConfigError([], hint + notInstalled(specifier, baseDir));
  }
}
