// One small JSON route, on a bare Hono server and on a worker, and the load for both.
import { once } from "node:events";

const CONNECTIONS = 64;
const BODY = JSON.stringify({ item: "book", quantity: 2 });

const answerTo = (id, { item, quantity }) => ({ id, item, total: quantity * 12 });
const cpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

export async function hono({ port }) {
  const [{ Hono }, { serve }] = await Promise.all([import("hono"), import("@hono/node-server")]);
  const app = new Hono().post("/orders/:id", async (c) => c.json(answerTo(c.req.param("id"), await c.req.json())));
  await once(serve({ fetch: app.fetch, hostname: "127.0.0.1", port }), "listening");
  return { cpu };
}

export async function worker({ url }) {
  const iii = (await import("@iii-ts/sdk")).registerWorker(url);
  iii.route("POST /orders/:id", ({ params, body }) => ({ body: answerTo(params.id, body) }));
  await iii.trigger({ function_id: "engine::http::routes", payload: {} });
  return { cpu };
}

export async function load({ port }) {
  const { default: autocannon } = await import("autocannon");
  return {
    /** Gives the requests per second. */
    async flood(amount) {
      const { duration, errors, non2xx, mismatches } = await autocannon({
        url: `http://127.0.0.1:${port}/orders/7`,
        method: "POST",
        headers: { "content-type": "application/json" },
        body: BODY,
        expectBody: JSON.stringify(answerTo("7", JSON.parse(BODY))),
        connections: CONNECTIONS,
        amount,
        // It sees the end only at its next sample.
        sampleInt: 20,
      });
      if (errors + non2xx + mismatches > 0) throw new Error("Some requests failed, or got a wrong reply.");
      return amount / duration;
    },
  };
}
