import { describe, expect, test } from "vitest";
import { hasPostgres } from "../../../../test-support/postgres.ts";
import { connect, open, settingsFor, sharedPostgres } from "../../test-support/rig.ts";
import { settingsFor as sessionSettings } from "../database/database.ts";
import { CLAIM, DELETE, UPDATE } from "./job-rows.ts";

describe.skipIf(!hasPostgres)("when the statistics show few jobs", () => {
  const postgres = sharedPostgres();

  test("no change of jobs walks a whole index", async () => {
    const config = settingsFor(postgres);
    await open("queue", config);
    const query = await connect(postgres.url);
    await query(sessionSettings("SESSION", config.schema, 60_000));
    await query("INSERT INTO jobs (lane, seq, id, data) SELECT 'lane', n, n, '' FROM generate_series(1, 20000) n");
    await query("DELETE FROM jobs WHERE seq::integer % 1000 > 0");
    await query("ANALYZE jobs");
    for (const [name, sql] of Object.entries({ CLAIM, DELETE, UPDATE })) {
      const values = Array.from(new Set(sql.match(/\$\d+/g)), () => "NULL");
      await query(`PREPARE "${name}" AS ${sql}`);
      const plan = JSON.stringify(await query(`EXPLAIN EXECUTE "${name}"(${values})`));
      expect(plan.match(/Index Cond/g)?.length, plan).toBe(plan.match(/(Index|Seq) Scan/g)?.length);
    }
  });
});
