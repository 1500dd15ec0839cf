import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { nodeForTest, pathOf } from "../../support/processes.ts";
import { atOnce, distinct, fail, INCREMENT, range, uniqueName } from "../../support/steps.ts";

export function stateCases(engine) {
  test("the profile example runs", async () => {
    const { ended } = nodeForTest([pathOf("../examples/profile-service")], { env: { III_URL: engine.url } });
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/changed.*\n.*busy\n.*sent.*\n$/) });
  });

  test("events wait for a worker that is away, and keep each key's order through a retry", async () => {
    const [away, { set }, scope] = [connect(engine), connect(engine), uniqueName()];
    const config = { scope, queue_config: { backoffDelayMs: 10 } };
    away.listen("state", scope, config);
    await away.registered();
    await away.iii.shutdown();
    await atOnce(40, (n) => set(scope, n % 2 ? "odd" : "even", n));

    const seen = { even: [], odd: [] };
    connect(engine).listen("state", scope, config, ({ key, new_value }, { attempt }) => {
      if (new_value === 2 && attempt === 1) fail("once");
      seen[key].push(new_value);
    });
    await expect.poll(() => seen).toEqual({ even: range(20).map((n) => 2 * n), odd: range(20).map((n) => 2 * n + 1) });
  });

  test("one of twenty clients wins a version, which never matches again", async () => {
    const [clients, scope] = [range(20).map(() => connect(engine)), uniqueName()];
    const [{ call, set }] = clients;
    await set(scope, "k", "first");
    const { version: if_version } = await call("state::get_entry", { scope, key: "k" });
    const outcomes = await Promise.allSettled(clients.map((client, n) => client.set(scope, "k", n, { if_version })));
    expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(19).fill("VERSION_CONFLICT"));
    await call("state::delete", { scope, key: "k" });
    await set(scope, "k", "first");
    await expect(set(scope, "k", "late", { if_version })).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
  });

  test("a transaction with a stale check does nothing, and a repeated one does everything once", async () => {
    const [{ get, set, record, listen, transact }, scope] = [connect(engine), uniqueName()];
    const jobs = record(`${scope}::job`);
    const messages = listen("durable:subscriber", `${scope}::heard`, { topic: scope, queue_config: { type: "fifo" } });
    const effects = (label) => ({
      writes: [{ type: "update", scope, key: "count", ops: INCREMENT }],
      enqueue: [{ queue: "ordered", function_id: `${scope}::job`, data: { group: scope, label } }],
      publish: [{ topic: scope, data: label }],
    });
    await set(scope, "taken", true);
    const checks = ["free", "taken"].map((key) => ({ scope, key, version: null }));
    await expect(transact({ ...effects("stale"), checks })).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
    const replies = await atOnce(3, () => transact({ ...effects("repeated"), idempotency_key: scope }));
    expect(replies.map(({ replayed }) => replayed)).toEqual([false, true, true]);
    await transact(effects("last"));
    const labels = ["repeated", "last"];
    await expect.poll(() => [jobs.map(({ label }) => label), messages]).toEqual([labels, labels]);
    expect(await get(scope, "count")).toBe(2);
  });

  test("a key's lifetime ends with an event", async () => {
    const [{ call, set, listen }, scope] = [connect(engine), uniqueName()];
    const events = listen("state", scope, { scope, event_types: ["state:deleted"] });
    await set(scope, "lasting", 1, { ttl_ms: 3_600_000 });
    await set(scope, "brief", 2, { ttl_ms: 50 });
    await expect.poll(() => events).toMatchObject([{ key: "brief", old_value: 2, reason: "expired" }]);
    expect(await call("state::scan", { scope })).toMatchObject({ entries: [{ key: "lasting", value: 1 }] });
  });

  test("a broadcast trigger reaches every holder in order", () => expectBroadcast([engine, engine]));

  test("replicas share each cron tick", () => expectEachTickOnce([engine, engine]));
}

/** Puts a replica on each of `engines`. */
export async function expectBroadcast(engines) {
  const [replicas, scope] = [engines.map((engine) => connect(engine)), uniqueName()];
  const seen = replicas.map(({ listen }) => listen("state", scope, { scope, delivery: "broadcast" }));
  await Promise.all(replicas.map(({ registered }) => registered()));
  for (const n of range(10)) await replicas[n % 2].set(scope, "flag", n);
  for (const events of seen) await expect.poll(() => events.map(({ new_value }) => new_value)).toEqual(range(10));
}

/** Puts a replica on each of `engines`. */
export async function expectEachTickOnce(engines) {
  const [name, ticks] = [uniqueName(), []];
  const triggers = engines.map((engine) => {
    const { record, bind } = connect(engine);
    record(name, ({ scheduled_time }) => void ticks.push(scheduled_time));
    return bind("cron", name, { expression: "* * * * * *" });
  });
  await expect.poll(() => distinct(ticks).length).toBeGreaterThan(engines[0] === engines[1] ? 1 : 2);
  expect(ticks).toEqual(distinct(ticks));
  for (const trigger of triggers) trigger.unregister();
}
