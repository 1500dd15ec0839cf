import { describe, expect, test } from "vitest";
import { engineWith, recorded } from "../../../../test-support/embedded-engine.ts";
import { hasPostgres } from "../../../../test-support/postgres.ts";
import { connect, open, settingsFor, sharedPostgres } from "../../test-support/rig.ts";

const FIFO = { type: "fifo", message_group_field: "group" };

describe.skipIf(!hasPostgres)("enqueue in SQL", () => {
  const postgres = sharedPostgres();

  /** With a lease so long that only a notification can bring a job in time. */
  function deployment() {
    const config = settingsFor(postgres, { lease_ms: "1h" });
    const enqueue = `SELECT ${config.schema}.enqueue`;
    const start = (queue = {}, others = {}) =>
      engineWith({ "iii-queue": { adapter: { name: "postgres", config }, ...queue }, ...others });
    return { config, enqueue, start };
  }
  const deadLetters = (engine) => engine.call("engine::queue::dlq_messages", { topic: "iii.enqueue" });

  test("makes a job if and only if its transaction commits, however late", async () => {
    const { enqueue, start } = deployment();
    const seen = recorded(await start(), "run");
    const [late, undone, prompt] = [
      await connect(postgres.url),
      await connect(postgres.url),
      await connect(postgres.url),
    ];
    for (const query of [late, undone]) await query("BEGIN");
    await late(`${enqueue}('work', 'run', '"late"')`);
    await undone(`${enqueue}('work', 'run', '"undone"')`);
    await prompt(`${enqueue}('work', 'run', '"prompt"')`);
    await expect.poll(() => seen).toEqual(["prompt"]);
    await undone("ROLLBACK");
    await late("COMMIT");
    await expect.poll(() => seen).toEqual(["prompt", "late"]);
  });

  test("gives each job once and in order to two engines, also those from when none ran", async () => {
    const { enqueue, start } = deployment();
    const settings = { queue_configs: { work: FIFO } };
    await (await start(settings)).shutdown();
    const add = (from, to) =>
      postgres.sql(
        `${enqueue}('work', 'run', json_build_object('group', n % 50, 'n', n)) FROM generate_series(${from}, ${to}) n`,
      );
    await add(0, 599);
    const seen = [];
    for (const engine of await Promise.all([start(settings), start(settings)]))
      engine.registerFunction("run", ({ n }) => void seen.push(n));
    await add(600, 1199);
    await expect.poll(() => seen.length).toBe(1200);
    const byGroup = (list) => list.toSorted((a, b) => (a % 50) - (b % 50));
    expect(byGroup(seen)).toEqual(byGroup(Array.from({ length: 1200 }, (_, n) => n)));
  });

  test("takes json, jsonb and text, and keeps the payload exact", async () => {
    const { enqueue, start } = deployment();
    const seen = recorded(await start({ queue_configs: { work: { concurrency: 1 } } }), "run");
    const query = await connect(postgres.url);
    await query(`${enqueue}($1, $2, $3)`, "work", "run", '{"z":"\\u0000\\ud800","id":9007199254740993}');
    await query(`${enqueue}('work', 'run', jsonb_build_object('a', 1), '{"priority": 0}')`);
    await query(`${enqueue}('work', 'run', NULL)`);
    await expect.poll(() => seen).toEqual([{ z: "\0\ud800", id: 9007199254740993n }, { a: 1 }, null]);
    await expect(query(`${enqueue}('work', 'run', '1, "queue": "other"')`)).rejects.toThrow("invalid input syntax");
    await expect(query(`${enqueue}('work', 'run', '1', '[]')`)).rejects.toThrow("options must be a JSON object");
  });

  test("follows the options, and gives the job's id", async () => {
    const { config, enqueue, start } = deployment();
    await start();
    const [{ control }, query] = [await open("queue", config), await connect(postgres.url)];
    const add = async (options) => (await query(`${enqueue}('work', 'run', '1', $1) AS id`, options))[0].id;
    const id = await add({ delay_ms: 60_000, priority: 3, dedup_key: "once" });
    const duplicate = await add({ dedup_key: "once" });
    expect(await add({ messageReceiptId: "mine" })).toBe("mine");
    const get = (wanted) => control.get({ queue: "work" }, wanted);
    await expect.poll(() => get("mine")).toMatchObject({ status: "waiting" });
    const job = await get(id);
    expect(job).toMatchObject({ status: "delayed", priority: 3, runAt: job.enqueuedAt + 60_000 });
    expect(await get(duplicate)).toBeUndefined();
  });

  test("makes a dead letter of a refusal, which runs when it is redriven under a config that allows it", async () => {
    const { enqueue, start } = deployment();
    const strict = await start({ queue_configs: { work: FIFO } });
    const seen = recorded(strict, "run");
    await postgres.sql(`${enqueue}('work', 'run', '{}'), ${enqueue.slice(7)}('work', 'run', '{"group": 1}', '{"dealy_ms": 1}'),
      ${enqueue.slice(7)}('work', 'run', '{"group": 2}')`);
    await expect.poll(() => seen).toEqual([{ group: 2 }]);
    const reasons = async () => (await deadLetters(strict).catch(() => [])).map(({ error }) => error).sort();
    await expect.poll(reasons).toEqual([expect.stringContaining('field "group"'), expect.stringContaining("dealy_ms")]);
    await strict.shutdown();

    const lenient = await start({ queue_configs: { work: {} } });
    const seenLater = recorded(lenient, "run");
    await lenient.call("iii::queue::redrive", { queue: "iii.enqueue" });
    await expect.poll(() => seenLater).toEqual([{}]);
  });

  test("gives the reason for a payload that JSON allows and the engine does not", async () => {
    const { enqueue, start } = deployment();
    const engine = await start();
    await postgres.sql(`${enqueue}('work', 'run', '{"n": 1e999}')`);
    await expect.poll(() => deadLetters(engine)).toMatchObject([{ error: expect.stringContaining("at data.n") }]);
  });

  test("reaches a queue in another backend", async () => {
    const { enqueue, start } = deployment();
    const seen = recorded(await start({ queues: ["work"] }, { queue: { adapter: "memory" } }), "run");
    await postgres.sql(`${enqueue}('elsewhere', 'run', '1')`);
    await expect.poll(() => seen).toEqual([1]);
  });

  test("is open to a role with the two grants, and to no other", async () => {
    const { config, enqueue, start } = deployment();
    const seen = recorded(await start(), "run");
    await postgres.sql("CREATE ROLE shop LOGIN", `GRANT USAGE ON SCHEMA ${config.schema} TO shop`);
    const query = await connect(postgres.urlOf("shop"));
    const add = () => query(`${enqueue}('work', 'run', '1'::jsonb)`);
    await expect(add()).rejects.toThrow("permission denied");
    await postgres.sql(`GRANT EXECUTE ON FUNCTION ${config.schema}.enqueue(text, text, text, text) TO shop`);
    await add();
    await expect.poll(() => seen).toEqual([1]);
    await expect(query(`SELECT FROM ${config.schema}.requests`)).rejects.toThrow("permission denied");
  });

  test("fails in a schema that holds only state, where no job would ever run", async () => {
    const { config, enqueue } = deployment();
    await open("state", config);
    await expect(postgres.sql(`${enqueue}('work', 'run', '1')`)).rejects.toThrow("No engine has kept its queues");
  });
});
