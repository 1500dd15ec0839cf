import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { indexingOf, indexNow, indexOf, indexSoon, usageOf } from "../../../examples/documents/src/documents.ts";
import { flakyApi, sample, vectorOf } from "../../../examples/documents/src/stand-ins.ts";
import { fulfil, place, stockOf } from "../../../examples/orders/src/orders.ts";
import { standIns } from "../../../examples/orders/src/stand-ins.ts";
import { connect } from "../../support/clients.ts";
import { serveOverHttp } from "../../support/outside-services.ts";
import { nodeForTest, pathOf } from "../../support/processes.ts";
import { SHORT_LEASE } from "../backends.ts";

const { embed } = parse(readFileSync(pathOf("../examples/documents/config.yaml"), "utf8")).workers.at(-1).config
  .queue_configs;
const OPENING_STOCK = 1000;
const CUSTOMERS = ["ada", "grace"];

/** Each round places these for every customer, in this order. */
const ORDERS = [
  { cents: 2_000_000, status: "failed" },
  { cents: 5000, status: "done" },
  { cents: 400_000, granted: true, status: "done" },
  { cents: 400_000, granted: false, status: "failed" },
  { cents: 7000, status: "done" },
];

/** The victim dies when the `nth` such call of its round has had its effect, and has not been answered. */
const ROUNDS = [
  { victim: "worker", call: "payments.charge", nth: 3, chunks: 20 },
  { victim: "engine", call: "embeddings.embed", nth: 50, chunks: 200 },
  { victim: "worker", call: "payments.cancel", nth: 2, chunks: 20 },
];

const ordersOf = (round) =>
  ORDERS.flatMap((kind, index) =>
    CUSTOMERS.map((customer) => ({ ...kind, id: `${customer}-${round}-${index}`, customer, item: "pen", quantity: 2 })),
  );
const byCustomer = (ids) => CUSTOMERS.map((customer) => ids.filter((id) => id.startsWith(customer)));

export function workflowCases(backend) {
  test("orders and documents are exact after the worker and the engine are killed in mid-run", {
    timeout: 300_000,
  }, async () => {
    // RabbitMQ has no rate limits, limits by key or debouncing.
    const { rate_limit, per_key, ...unlimited } = embed;
    const queue_configs = { embed: backend.hasJobControl ? embed : unlimited };
    const [engine] = await backend.engines(1, { queue_configs, timing: SHORT_LEASE });
    const [services, flaky] = [standIns(), flakyApi()];
    const api = (tenant, chunk) => (tenant === "stalled" ? { retryAfterMs: 500 } : flaky(tenant, chunk));
    const outside = await serveOverHttp({ ...services, embeddings: { embed: api } });
    const env = { III_URL: engine.url, SERVICES_URL: outside.url };
    const startWorker = () => nodeForTest([pathOf("programs/example-workflows.mjs")], { env });
    const { iii, call } = connect(engine);
    await stockOf(iii).set("pen", OPENING_STOCK);

    const stalled = await indexNow(iii, sample("stalled", "draft", { chunks: 2 }));
    const documents = ROUNDS.map(({ chunks }, round) => sample(`tenant-${round}`, `manual-${round}`, { chunks }));
    const edits = [1, 2, 3].map((revision) => sample("editor", "memo", { revision, chunks: 5 }));
    documents.push(edits.at(-1));
    if (backend.hasJobControl) await Promise.all(edits.map((edit) => indexSoon(iii, edit)));
    else await indexNow(iii, edits.at(-1));

    let worker = startWorker();
    for (const [round, { victim, call: name, nth }] of ROUNDS.entries()) {
      const orders = ordersOf(round);
      const held = outside.hold(name, nth);
      await Promise.all([...orders.map((order) => place(iii, order)), indexNow(iii, documents[round])]);
      const answer = await held;
      if (round === ROUNDS.length - 1) await stalled.cancel();
      if (victim === "engine") await engine.restart("SIGKILL");
      else worker = (await worker.end("SIGKILL")) && startWorker();
      answer();
      await expect.poll(() => call("engine::status")).toMatchObject({ ready: true });
      for (const { id, granted } of orders)
        if (granted !== undefined) await iii.run(fulfil, id).signal("approval", { granted });
    }

    const orders = ROUNDS.flatMap((_, round) => ordersOf(round));
    const runs = [...orders.map(({ id }) => iii.run(fulfil, id)), ...documents.map((each) => indexingOf(iii, each))];
    for (const [index, run] of runs.entries()) {
      const status = orders[index]?.status ?? "done";
      await expect.poll(() => run.get(), { timeout: 120_000, interval: 100 }).toMatchObject({ status });
    }
    await expect(stalled.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });

    const fulfilled = orders.filter(({ status }) => status === "done").map(({ id }) => id);
    expect(byCustomer(services.charges.completed)).toEqual(byCustomer(fulfilled));
    expect(byCustomer(services.parcels.completed)).toEqual(byCustomer(fulfilled));
    expect(await stockOf(iii).get("pen")).toBe(OPENING_STOCK - 2 * fulfilled.length);
    for (const { id, revision, tenant, text } of documents) {
      const vectors = text.split("\n").map(vectorOf);
      expect(await indexOf(iii).get(id)).toEqual({ revision, vectors });
      expect(await usageOf(iii).get(tenant)).toBe(vectors.length);
    }
    expect([await indexOf(iii).get("draft"), await usageOf(iii).get("stalled")]).toEqual([undefined, undefined]);
  });
}
