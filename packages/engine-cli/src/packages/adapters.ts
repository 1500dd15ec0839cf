import { type AdapterKind, type AdapterSelection, ConfigError } from "@iii-ts/core";
import { findAdapter, registeredAdapters, underPath } from "@iii-ts/core/worker";
import { importPackage, notInstalled } from "./import-package.ts";

const FIRST_PARTY: Record<AdapterKind, string[]> = {
  state: ["file", "memory", "postgres", "redis", "bridge"],
  queue: ["file", "memory", "postgres", "redis", "rabbitmq"],
};

const SHORT_NAME = /^[a-z0-9][a-z0-9._-]*$/;
const PACKAGE_NAME = /^(@[\w.-]+\/|iii-adapter-)[\w.-]+$/;

const WHY_FILE_IS_MISSING =
  "\nnpm silently leaves it out when better-sqlite3 can neither download its binary nor compile one. Compiling takes Python, make and a C++ compiler.";

function isFirstParty(name: string): boolean {
  return Object.values(FIRST_PARTY).some((names) => names.includes(name));
}

/** The packages that may provide `name`, in the order they are tried. */
function packagesFor(name: string): string[] {
  if (PACKAGE_NAME.test(name)) return [name];
  if (isFirstParty(name)) return [`@iii-ts/adapter-${name}`];
  return SHORT_NAME.test(name) ? [`@iii-ts/adapter-${name}`, `iii-adapter-${name}`] : [];
}

function available(kind: AdapterKind): string {
  const names = new Set([...FIRST_PARTY[kind], ...registeredAdapters(kind).map((adapter) => adapter.name)]);
  return `Available: ${[...names].join(", ")}.`;
}

function notFound(kind: AdapterKind, name: string, baseDir: string): string {
  const [first, thirdParty] = packagesFor(name);
  if (first && !thirdParty) return notInstalled(first, baseDir) + (name === "file" ? WHY_FILE_IS_MISSING : "");
  const unknown = `There is no ${kind} adapter "${name}". ${available(kind)} For your own, list its package or file under "imports".`;
  return thirdParty ? `${unknown} If you meant a published one, ${notInstalled(thirdParty, baseDir)}` : unknown;
}

async function registeredName(kind: AdapterKind, name: string, baseDir: string): Promise<string> {
  if (findAdapter(kind, name)) return name;
  for (const specifier of packagesFor(name)) {
    if (!(await importPackage(specifier, baseDir))) continue;
    const shortName = specifier.replace(/^(@[^/]+\/)?((iii-)?adapter-)?/, "");
    const definition = findAdapter(kind, specifier) ?? findAdapter(kind, shortName);
    if (definition) return definition.name;
    throw new ConfigError([], `${specifier} registers no ${kind} adapter named "${shortName}". ${available(kind)}`);
  }
  throw new ConfigError([], notFound(kind, name, baseDir));
}

/** Imports the package behind a selection, and gives the selection under the name that the package registered. */
export async function loadAdapter(
  kind: AdapterKind,
  selection: AdapterSelection,
  baseDir: string,
): Promise<AdapterSelection> {
  return { ...selection, name: await underPath(["name"], () => registeredName(kind, selection.name, baseDir)) };
}
