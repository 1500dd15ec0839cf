import { reservePort } from "../test-support/ports.ts";
import { idleLatency, median, rates } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { figure, printTable, ratio, withSpread } from "./table.mjs";

const ours = (backend, work) => async (rig) => rig.pair("iii", { url: (await rig.engine(backend)).url, work });

const bullmq = (pipelinesSender, pipelinesWorker) => async (rig) =>
  rig.pair("bullmq", { url: (await rig.redis()).url, pipelinesSender, pipelinesWorker });

const bareWs = (work) => async (rig) => {
  const port = await reservePort();
  await rig.process("ws", "server", { port });
  return rig.pair("ws", { url: `ws://127.0.0.1:${port}`, work });
};

const SYSTEMS = {
  "bare ws echo": bareWs("set"),
  "bare ws relay": bareWs("call"),
  calls: ours("file", "call"),
  BullMQ: bullmq(false, false),
  "BullMQ, sender pipelined": bullmq(true, false),
  "BullMQ, both pipelined": bullmq(true, true),
  ...Object.fromEntries(
    ["file", "redis"].flatMap((backend) =>
      ["job", "fifo", "set", "trigger"].map((work) => [`${backend} ${work}`, ours(backend, work)]),
    ),
  ),
  "bare amqplib": async (rig) => rig.pair("amqplib", { url: (await rig.rabbitmq()).url }),
  "rabbitmq job": ours("rabbitmq", "job"),
};
const HAS_LATENCY = /^BullMQ|(file|redis) job$/;

/** What is measured, its system, what it is compared with, and which figure. */
const COMPARISONS = [
  ["Jobs/s, file", "file job", "BullMQ"],
  ["Jobs/s, Redis", "redis job", "BullMQ"],
  ["FIFO jobs/s, file", "file fifo", "file job"],
  ["FIFO jobs/s, Redis", "redis fifo", "redis job"],
  ["Jobs/s, RabbitMQ", "rabbitmq job", "bare amqplib"],
  ["Idle ms to handler, file", "file job", "BullMQ", "toHandler"],
  ["Idle ms to handler, Redis", "redis job", "BullMQ", "toHandler"],
  ["Idle ms to receipt, file", "file job", "BullMQ", "toAck"],
  ["Idle ms to receipt, Redis", "redis job", "BullMQ", "toAck"],
  ["Plain calls/s", "calls", "bare ws relay"],
  ["state::set/s, file", "file set", "bare ws echo"],
  ["state::set/s, Redis", "redis set", "bare ws echo"],
  ["Writes with a trigger/s, file", "file trigger", "file job"],
  ["Writes with a trigger/s, Redis", "redis trigger", "redis job"],
];

/** Each round starts every system afresh, so that a slow spell of the machine does not fall on one alone. */
export async function compare({ only, runs, seconds }) {
  const chosen = Object.entries(SYSTEMS).filter(([name]) => only.test(name));
  const results = new Map(chosen.map(([name]) => [name, { rate: [], toHandler: [], toAck: [] }]));
  for (let round = 1; round <= runs; round++) {
    for (const [name, start] of chosen) {
      const result = results.get(name);
      await Rig.run(async (rig) => {
        const pair = await start(rig);
        result.rate.push(...(await rates(pair, { runs: 1, seconds })));
        if (!HAS_LATENCY.test(name)) return;
        for (const [figureName, value] of Object.entries(await idleLatency(pair))) result[figureName].push(value);
      });
      console.error(`Round ${round}: ${name}: ${figure(result.rate.at(-1))}/s`);
    }
  }

  /** Of a system's variants, the one with the best such figure. */
  const best = (system, figureName) =>
    [...results]
      .filter(([name]) => name.split(",")[0] === system)
      .map(([name, result]) => ({ name, samples: result[figureName] }))
      .sort((a, b) => (median(a.samples) - median(b.samples)) * (figureName === "rate" ? -1 : 1))[0];
  const rows = COMPARISONS.flatMap(([label, system, rival, figureName = "rate"]) => {
    const [own, other] = [best(system, figureName), best(rival, figureName)];
    if (!own) return [];
    return [
      [
        label,
        withSpread(own.samples),
        ...(other ? [other.name, withSpread(other.samples), ratio(own.samples, other.samples)] : ["", "", ""]),
      ],
    ];
  });
  printTable(["Work", "iii-ts", "Against", "Its figure", "Ratio"], rows);
}
