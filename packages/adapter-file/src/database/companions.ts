import fs from "node:fs";
import { basename } from "node:path";
import type Sqlite from "better-sqlite3";
import { refusal } from "./refusals.ts";

/** Each file remembers how many files of each name its engine has had, so that it notices when one is gone. */
export const COMPANIONS_SCHEMA = `
  CREATE TABLE IF NOT EXISTS companions (name TEXT PRIMARY KEY, count INTEGER NOT NULL) STRICT, WITHOUT ROWID;
`;

/** Lets the database of the same name be made anew, once. */
export function freshStartMarkOf(path: string): string {
  return `${path}.start-empty`;
}

function countNamed(name: string, paths: readonly string[]): number {
  return paths.filter((path) => basename(path) === name).length;
}

/** A file from before this was recorded may have had any companion, except a further shard. */
function rememberedCount(sqlite: Sqlite.Database, name: string): number {
  if (!sqlite.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'companions'").get())
    return /-\d+\.sqlite$/.test(name) ? 0 : 1;
  return sqlite.prepare<[string], number>("SELECT count FROM companions WHERE name = ?").pluck().get(name) ?? 0;
}

/** Refuses to go on if one of an engine's `paths` is missing, and the file that is open in `witness` once ran with it. */
export function refuseLostCompanion(witness: Sqlite.Database, paths: readonly string[]): void {
  const present = paths.filter((path) => fs.existsSync(path));
  const lost = paths.find(
    (path) =>
      !present.includes(path) &&
      !fs.existsSync(freshStartMarkOf(path)) &&
      countNamed(basename(path), present) < rememberedCount(witness, basename(path)),
  );
  if (lost === undefined) return;
  throw refusal(
    `${lost} is missing, and ${witness.name} was used together with such a file. Put it back, correct file_path, or restore a backup. To start that part empty on purpose, create an empty file named ${freshStartMarkOf(lost)} and start again.`,
  );
}

/** Makes the files that one engine has open remember each other. */
export function recordCompanions(open: readonly Sqlite.Database[]): void {
  const paths = open.map(({ name }) => name);
  for (const sqlite of open) {
    // These commits pass by the `Database`, which syncs all others.
    sqlite.exec(`PRAGMA synchronous = FULL; ${COMPANIONS_SCHEMA}`);
    const record = sqlite.prepare(
      "INSERT INTO companions VALUES (?, ?) ON CONFLICT DO UPDATE SET count = excluded.count WHERE count < excluded.count",
    );
    for (const name of new Set(paths.map((path) => basename(path)))) record.run(name, countNamed(name, paths));
    sqlite.exec("PRAGMA synchronous = NORMAL");
  }
}
