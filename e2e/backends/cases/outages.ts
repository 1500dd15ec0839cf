import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { LOAD_QUEUES, startLoad } from "../../support/load.ts";
import { atOnce, distinct, gate, range } from "../../support/steps.ts";
import { SHORT_LEASE } from "../backends.ts";

const LONG = { timeout: 180_000 };
const SAYS_WHAT_HAPPENED = { reason: expect.stringMatching(/^(NOT_APPLIED|OUTCOME_UNKNOWN)$/) };

const isReady = async (engine) => (await connect(engine).call("engine::status", {})).ready;

/** Starts an engine with a job running. Gives the function that checks its exit while the backend is down. */
async function startQuitter(backend) {
  const [engine] = await backend.engines(1, { shutdown_timeout_ms: 300 });
  const [{ enqueue, record }, finishing] = [connect(engine), gate()];
  const runs = record("work", () => finishing.opened);
  await enqueue("default", "work", {});
  await expect.poll(() => runs).toHaveLength(1);
  return async () => {
    finishing.open();
    expect(await engine.terminate()).toMatchObject({ code: 0, stderr: "" });
  };
}

export function outageCases(backend) {
  if (backend.queue === backend.state) storeOutageCases(backend);
  else brokerOutageCases(backend);
}

function storeOutageCases(backend) {
  const timing = { ...SHORT_LEASE, call_timeout_ms: 2000 };

  test("work resumes after a brief outage and after one that outlasts every deadline, idle or busy", LONG, async () => {
    const [[idle], [busy]] = await atOnce(2, () => backend.engines(1, { queue_configs: LOAD_QUEUES, timing }));
    const load = await startLoad([busy]);
    const { set, enqueue, record, listen, registered } = connect(idle);
    const [jobs, events] = [record("work"), listen("state", "changed", { scope: "s" })];
    await registered();
    for (const outageMs of [100, 3000]) {
      await load.flows();
      await backend.servers[backend.state].kill();
      if (outageMs > timing.call_timeout_ms) {
        const refused = connect(busy).enqueue("unordered", "never-served", {});
        await Promise.all([expect(refused).rejects.toMatchObject(SAYS_WHAT_HAPPENED), sleep(outageMs)]);
        expect(await isReady(idle)).toBe(false);
      } else await sleep(outageMs);
      await backend.servers[backend.state].start();
      await expect
        .poll(() => Promise.all([set("s", "k", outageMs), enqueue("unordered", "work", outageMs)]))
        .toBeTruthy();
      await expect.poll(() => [jobs.at(-1), events.at(-1)?.new_value]).toEqual([outageMs, outageMs]);
    }
    await load.flows();
    await load.finish();
    await expect.poll(() => isReady(idle)).toBe(true);
  });

  test("SIGTERM ends an engine whose server is down", async () => {
    const expectExit = await startQuitter(backend);
    await backend.servers[backend.state].kill();
    await expectExit();
  });
}

/** One outage serves every check, because the broker is slow to start. */
function brokerOutageCases(backend) {
  test("without the broker, enqueues fail and transactions commit; with it, all resumes", LONG, async () => {
    const queue_configs = { ordered: { type: "fifo", message_group_field: "group" } };
    const engines = await atOnce(2, () => backend.engines(1, { queue_configs, timing: SHORT_LEASE }));
    const [[survivor], [victim]] = engines;

    const { listen, publish, enqueue, deadLetters } = connect(survivor);
    const topics = ["orders", "refunds"].map((topic) => ({
      topic,
      heard: listen("durable:subscriber", `${topic}::heard`, { topic }),
    }));
    async function expectTopicsToFlow(label) {
      for (const { topic, heard } of topics) {
        await expect.poll(() => publish(topic, label)).toBeUndefined();
        await expect.poll(() => heard).toContain(label);
      }
    }
    await expectTopicsToFlow("at first");
    expect(await deadLetters("no-such-queue")).toEqual([]);
    await expectTopicsToFlow("after looking at a queue that does not exist");

    const { call, transact, record } = connect(victim);
    const expectExit = await startQuitter(backend);
    await backend.servers.rabbitmq.kill();
    const refused = expect(enqueue("default", "work", {})).rejects.toMatchObject(SAYS_WHAT_HAPPENED);
    await atOnce(1000, (n) =>
      transact({
        writes: [{ type: "set", scope: "pairs", key: `k${n}`, value: n }],
        enqueue: [{ queue: "ordered", function_id: "work", data: { group: n % 10, n } }],
      }),
    );
    await Promise.all([refused, victim.kill(), expectExit()]);
    expect(await isReady(survivor)).toBe(false);
    await backend.servers.rabbitmq.start();
    await victim.start();

    const runs = record("work");
    const firstRunsOf = (group) => distinct(runs.filter((run) => run.group === group).map(({ n }) => n));
    await expect.poll(() => distinct(runs.map(({ n }) => n)).length).toBe(1000);
    expect(range(10).map(firstRunsOf)).toEqual(range(10).map((group) => range(100).map((n) => 10 * n + group)));
    expect(await call("state::list", { scope: "pairs" })).toHaveLength(1000);
    await expectTopicsToFlow("after the restart");
    await expect.poll(() => isReady(survivor)).toBe(true);
  });
}
