import { reservePort } from "../test-support/ports.ts";

/** For systems that would take many seconds over the usual warm-up. */
const SHORT_WARM_UP = 4000;
/** The connections of each process of a Postgres peer. Neither 4 nor 24 beat this by more than an eighth. */
const POOL = 10;

const ours = (backend, work, options) => async (rig) => {
  const { url } = await rig.engine(backend);
  const bystander = options?.hasBystander ? await rig.process("iii", "bystander", { url }) : undefined;
  return { ...(await rig.pair("iii", { url, work, ...options })), bystander };
};

const onSlowDisk = (start) => async (rig) => ({ ...(await start(rig.slowDisk())), warmUp: 2 * SHORT_WARM_UP });

/** Calls from a sender on one engine to a worker on another. */
const crossing = (backend) => async (rig) => {
  const config = await rig.config(backend);
  const [near, far] = [await rig.engineWith(config), await rig.engineWith(config)];
  const worker = await rig.process("iii", "worker", { url: far.url, work: "call" });
  return { worker, sender: await rig.process("iii", "sender", { url: near.url, work: "call" }) };
};

const bullmq = (pipelinesSender, pipelinesWorker, isBatched) => async (rig) =>
  rig.pair("bullmq", { url: (await rig.redis()).url, pipelinesSender, pipelinesWorker, isBatched });

const bareWs = (work) => async (rig) => {
  const port = await reservePort();
  await rig.process("ws", "server", { port });
  return rig.pair("ws", { url: `ws://127.0.0.1:${port}`, work });
};

/** A queue on Postgres, with single and with batched sends. */
function postgresPeer(name, module) {
  const start = (isBatched) => async (rig) => ({
    ...(await rig.pair(module, { url: (await rig.postgres()).url, pool: POOL, isBatched })),
    warmUp: SHORT_WARM_UP,
  });
  return { [name]: start(false), [`${name} batched`]: start(true) };
}

/** How to start each system. What follows a comma names a variant, and the best variant counts. */
export const SYSTEMS = {
  "bare ws echo": bareWs("set"),
  "bare ws relay": bareWs("call"),
  calls: ours("file", "call"),
  BullMQ: bullmq(false, false),
  "BullMQ, sender pipelined": bullmq(true, false),
  "BullMQ, both pipelined": bullmq(true, true),
  "BullMQ batched": bullmq(false, false, true),
  "BullMQ batched, worker pipelined": bullmq(false, true, true),
  "slow disk BullMQ": onSlowDisk(bullmq(false, false)),
  "slow disk BullMQ, both pipelined": onSlowDisk(bullmq(true, true)),
  ...Object.fromEntries(
    ["file", "redis", "postgres"].flatMap((backend) => {
      const jobs = ours(backend, "job", { hasBystander: backend === "file" });
      return [
        [`${backend} job`, jobs],
        [`${backend} job batched`, ours(backend, "job", { isBatched: true })],
        [`slow disk ${backend} job`, onSlowDisk(jobs)],
        ...["fifo", "set", "trigger"].map((work) => [`${backend} ${work}`, ours(backend, work)]),
      ];
    }),
  ),
  "file job by iii-sdk": ours("file", "job", { sdk: "iii-sdk" }),
  "redis job by iii-sdk": ours("redis", "job", { sdk: "iii-sdk" }),
  "redis crossing": crossing("redis"),
  "postgres crossing": crossing("postgres"),
  ...postgresPeer("BullMQ on Postgres", "bullmq-postgres"),
  ...postgresPeer("Graphile Worker", "graphile"),
  ...postgresPeer("pg-boss", "pg-boss"),
  "bare amqplib": async (rig) => rig.pair("amqplib", { url: (await rig.rabbitmq()).url }),
  "rabbitmq job": ours("rabbitmq", "job"),
};
