import { expect, onTestFinished, test } from "vitest";
import { recorded } from "../../../../../test-support/embedded-engine.ts";
import { hasPostgres, startPostgres } from "../../../../../test-support/postgres.ts";
import { deployment, migrate, onFile, onPostgres, queuesOn } from "../../../test-support/deployments.ts";

test.skipIf(!hasPostgres)("a migration leaves no job from SQL behind, taken in or not, refused or not", async () => {
  const postgres = await startPostgres({ config: ["fsync = off"] });
  onTestFinished(() => postgres.stop());
  const source = onPostgres(postgres);
  const from = deployment(
    queuesOn(source, { queue_configs: { work: { type: "fifo", message_group_field: "group" } } }),
  );
  const to = deployment(queuesOn(onFile(), { queue_configs: { work: { type: "fifo", message_group_field: "id" } } }));
  await from.during(async () => {});
  await postgres.sql(`SELECT "${source.config.schema}".enqueue('work', 'run', '{"id": 1}')`);
  expect(await migrate(from, to)).toMatchObject({ code: 4, stderr: expect.stringContaining("has jobs from SQL") });

  await from.during((engine) =>
    expect.poll(() => engine.call("engine::queue::dlq_messages", { topic: "iii.enqueue" })).toHaveLength(1),
  );
  expect(await migrate(from, to)).toMatchObject({ code: 0 });
  await to.during(async (engine) => {
    const seen = recorded(engine, "run");
    await engine.call("iii::queue::redrive", { queue: "iii.enqueue" });
    await expect.poll(() => seen).toEqual([{ id: 1 }]);
  });
});
