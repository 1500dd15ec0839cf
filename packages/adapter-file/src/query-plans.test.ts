import { expect, it } from "vitest";
import { Rig, spyOnOpen, times } from "./test-rig.ts";

it("has no statement that scans or sorts, except those that run only at the start", async () => {
  // The state file holds the job store too.
  const [, sqlite, statements] = await spyOnOpen(() => new Rig().state());
  const steps = statements.flatMap((sql) => {
    const named = Object.fromEntries([...sql.matchAll(/@(\w+)/g)].map(([, name]) => [name, null]));
    const positional = times(sql.split("?").length - 1, () => null);
    const plan = sqlite.prepare<unknown[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all(positional, named);
    return plan.map(({ detail }) => ({ sql, detail }));
  });
  expect(steps.length).toBeGreaterThan(40);
  expect(
    steps.filter(({ detail }) => /SCAN (?!\d+-ROW VALUES|CONSTANT ROW|pragma_)|TEMP B-TREE|AUTOMATIC/.test(detail)),
  ).toEqual([
    { sql: "SELECT 1 FROM sqlite_schema WHERE name = 'shard'", detail: "SCAN sqlite_schema" },
    { sql: "SELECT 1 FROM sqlite_schema WHERE name = 'index_entries'", detail: "SCAN sqlite_schema" },
    { sql: "SELECT * FROM inboxes ORDER BY id", detail: "SCAN inboxes" },
    { sql: "SELECT 1 FROM sqlite_schema WHERE name = 'records'", detail: "SCAN sqlite_schema" },
  ]);
  // A search by inbox alone walks its whole backlog, unless any row will do.
  const byInboxAlone = steps.filter(({ detail }) => /^SEARCH jobs .*\(inbox=\?\)$/.test(detail));
  expect(byInboxAlone.map(({ sql }) => sql)).toEqual([expect.stringMatching(/WHERE inbox = \? LIMIT \d+$/)]);
});
