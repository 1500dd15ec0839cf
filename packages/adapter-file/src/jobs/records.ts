import type { Records } from "@iii-ts/core";
import type { Database } from "../database/database.ts";

/** The first put makes the table, so opening a file that has none writes nothing. */
const SCHEMA = "CREATE TABLE IF NOT EXISTS records (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID";

export function createRecords(database: Database): Records {
  const findTable = database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'records'");
  const all = (): [name: string, value: string][] =>
    findTable.get() ? database.prepare<[string, string]>("SELECT name, value FROM records").raw().all() : [];
  return {
    list: (prefix) => database.read(() => new Map(all().filter(([name]) => name.startsWith(prefix)))),
    put: (name, value) =>
      database.write(() => {
        database.prepare(SCHEMA).run();
        if (value === undefined) database.prepare("DELETE FROM records WHERE name = ?").run(name);
        else database.prepare("REPLACE INTO records VALUES (?, ?)").run(name, value);
      }),
  };
}
