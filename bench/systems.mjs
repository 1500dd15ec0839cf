import { reservePort } from "../test-support/ports.ts";

/** For systems that would take many seconds over the usual warm-up. */
const SHORT_WARM_UP = 4000;

const ours = (backend, work, isBatched) => async (rig) =>
  rig.pair("iii", { url: (await rig.engine(backend)).url, work, isBatched });

/** Calls from a sender on one engine to a worker on another. */
const crossing = (backend) => async (rig) => {
  const config = await rig.config(backend);
  const [near, far] = [await rig.engineWith(config), await rig.engineWith(config)];
  const worker = await rig.process("iii", "worker", { url: far.url, work: "call" });
  return { worker, sender: await rig.process("iii", "sender", { url: near.url, work: "call" }) };
};

const bullmq = (pipelinesSender, pipelinesWorker) => async (rig) =>
  rig.pair("bullmq", { url: (await rig.redis()).url, pipelinesSender, pipelinesWorker });

const bareWs = (work) => async (rig) => {
  const port = await reservePort();
  await rig.process("ws", "server", { port });
  return rig.pair("ws", { url: `ws://127.0.0.1:${port}`, work });
};

/** A queue on Postgres, with single and with batched sends, and with each number of connections for a process. */
function postgresPeer(name, module, pools) {
  const start = (options) => async (rig) => ({
    ...(await rig.pair(module, { url: (await rig.postgres()).url, ...options })),
    warmUp: SHORT_WARM_UP,
  });
  return pools.flatMap((pool) => [
    [`${name}, pool of ${pool}`, start({ pool })],
    [`${name} batched, pool of ${pool}`, start({ pool, isBatched: true })],
  ]);
}

/** How to start each system. What follows a comma names a variant, and the best variant counts. */
export const SYSTEMS = {
  "bare ws echo": bareWs("set"),
  "bare ws relay": bareWs("call"),
  calls: ours("file", "call"),
  BullMQ: bullmq(false, false),
  "BullMQ, sender pipelined": bullmq(true, false),
  "BullMQ, both pipelined": bullmq(true, true),
  ...Object.fromEntries(
    ["file", "redis", "postgres"].flatMap((backend) =>
      ["job", "fifo", "set", "trigger"].map((work) => [`${backend} ${work}`, ours(backend, work)]),
    ),
  ),
  "redis crossing": crossing("redis"),
  "postgres crossing": crossing("postgres"),
  "postgres job batched": ours("postgres", "job", true),
  ...Object.fromEntries([
    ...postgresPeer("BullMQ on Postgres", "bullmq-postgres", [4, 10, 24]),
    ...postgresPeer("Graphile Worker", "graphile", [4, 10, 24]),
    ...postgresPeer("pg-boss", "pg-boss", [4, 10, 24]),
  ]),
  "bare amqplib": async (rig) => rig.pair("amqplib", { url: (await rig.rabbitmq()).url }),
  "rabbitmq job": ours("rabbitmq", "job"),
};
