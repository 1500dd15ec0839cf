import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { ascending, atOnce, INCREMENT, range, uniqueName } from "../../support/steps.ts";
import { expectBroadcast, expectEachTickOnce } from "./state.ts";

export function twoEngineCases(...engines) {
  const clients = () => engines.map((engine) => connect(engine));

  test("a job, a message and an event each reach a worker that only the other engine has", async () => {
    const [[producer, worker], name] = [clients(), uniqueName()];
    const seen = [
      worker.record(`${name}::job`),
      worker.listen("durable:subscriber", `${name}::heard`, { topic: name }),
      worker.listen("state", `${name}::changed`, { scope: name }),
    ];
    await worker.registered();
    await producer.enqueue("default", `${name}::job`, "job");
    await producer.publish(name, "message");
    await producer.set(name, "key", "value");
    await expect.poll(() => seen).toMatchObject([["job"], ["message"], [{ new_value: "value" }]]);
  });

  test("every increment of a hot key applies once, and replicas see each once and in order", async () => {
    const [replicas, scope, seen] = [clients(), uniqueName(), []];
    for (const { listen } of replicas) listen("state", scope, { scope }, ({ new_value }) => void seen.push(new_value));
    await Promise.all(replicas.map(({ registered }) => registered()));
    const steps = await atOnce(10, async (writer) => {
      const own = [];
      for (const _ of range(20)) own.push((await replicas[writer % 2].update(scope, "hot", INCREMENT)).new_value);
      return own;
    });
    const counts = range(200).map((n) => n + 1);
    expect(ascending(steps.flat())).toEqual(counts);
    await expect.poll(() => seen).toEqual(counts);
  });

  test("a FIFO group keeps its order across replicas, which share a topic's messages too", async () => {
    const [replicas, name, jobs, messages] = [clients(), uniqueName(), [], []];
    for (const { record, listen } of replicas) {
      record(name, ({ n }) => void jobs.push(n));
      listen("durable:subscriber", `${name}::heard`, { topic: name }, (n) => void messages.push(n));
    }
    await Promise.all(replicas.map(({ registered }) => registered()));
    for (const n of range(20)) {
      const { enqueue, publish } = replicas[n % 2];
      await Promise.all([enqueue("ordered", name, { group: name, n }), publish(name, n)]);
    }
    await expect.poll(() => [jobs, ascending(messages)]).toEqual([range(20), range(20)]);
  });

  test("a write waits for a sync trigger's handler on the other engine", async () => {
    const [[writer, worker], scope] = [clients(), uniqueName()];
    worker.listen("state", scope, { scope, key: "source", sync: true }, async ({ new_value }) => {
      await setImmediate();
      await worker.set(scope, "copy", new_value);
    });
    await worker.registered();
    for (const n of range(5)) {
      await writer.set(scope, "source", n);
      expect(await writer.get(scope, "copy")).toBe(n);
    }
  });

  test("a broadcast trigger reaches the holders on both", () => expectBroadcast(engines));

  test("each cron tick runs once", () => expectEachTickOnce(engines));
}
